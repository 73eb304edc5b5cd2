package org.loops.dsl.validator.assembly;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Access;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;

/** One instruction on one path, as its row describes it. It neither jumps nor calls. Trusted. */
final class Execution {
  private final Machine machine;
  private final Stack stack;
  private final ReadOnlyData constants;
  private final Path path;
  private final AssemblyListing.Line line;
  private final Instruction row;
  private final Origin origin;

  Execution(
      Machine machine, Stack stack, ReadOnlyData constants, Path path, AssemblyListing.Line line) {
    this.machine = machine;
    this.stack = stack;
    this.constants = constants;
    this.path = path;
    this.line = line;
    this.row = line.row();
    this.origin = Machine.origin(line);
  }

  /** Does all that a return does but jump, and gives the address unless the call has pushed it. */
  Optional<Term> runReturn() {
    Optional<Term> address = line.returnAddress(machine.target).map(at -> inputs().get(at));
    address.ifPresent(any -> run(flag -> true));
    return address;
  }

  /** A flag that is not wanted becomes junk. */
  void run(Predicate<Flag> isWanted) {
    List<Term> inputs = inputs();
    PointerEffect effect = machine.target.pointerEffect(row);
    if (effect == PointerEffect.PUSH && row.outputs().isEmpty()) {
      Term address = stackPointer().add(-inputs.get(0).bits() / 8);
      stack.move(path, address, origin);
      store(address, inputs.get(0));
    } else if (effect == PointerEffect.POP && inputs.isEmpty()) {
      int bytes = row.outputs().get(0).bits() / 8;
      Term word = load(stackPointer(), bytes);
      stack.move(path, stackPointer().add(bytes), origin);
      write(List.of(new Outcome.Result(word, Term.TRUE)));
    } else if (row.is(Trait.CLEARS_HIGH_HALVES)) {
      for (Register each : machine.target.allocatable(Bank.VECTOR)) {
        Term low = machine.read(path, each).extract(0, machine.bits(each) / 2);
        path.set(machine.location(each), low.resize(machine.bits(each), false));
      }
    } else if (row.is(Trait.RELEASES_MMX)) {
      // The bits stay, but no value may be kept there. Only a register that was cleared is known.
      machine.target.allocatable(Bank.MMX).stream()
          .filter(each -> !machine.read(path, each).equalTo(0).equals(Term.TRUE))
          .forEach(each -> path.clear(machine.location(each)));
      path.set(machine.mmxInUse, Term.FALSE);
    } else {
      Outcome outcome =
          row.flagsWritten().isEmpty()
              ? machine.logic.run(row, inputs)
              : machine.templates.run(
                  row,
                  inputs,
                  index ->
                      !(row.outputs().get(index) instanceof Port.InFlag port)
                          || isWanted.test(port.flag()));
      outcome.traps().forEach(trap -> path.check(trap.condition().not(), origin, "may trap"));
      write(outcome.results());
    }
  }

  List<Term> inputs() {
    List<Term> inputs = new ArrayList<>(line.inputs().size());
    for (Port port : row.inputs()) {
      Operand operand = line.inputs().get(inputs.size());
      if (port instanceof Port.InFlag in) {
        inputs.add(path.read(machine.location(in.flag()), 1));
      } else if (!(operand instanceof Operand.Memory memory)) {
        inputs.add(machine.read(path, operand, port.bits()));
      } else if (port instanceof Port.Address) {
        inputs.add(address(memory).extract(0, port.bits()));
      } else {
        Term address = accessed(memory, port);
        inputs.add(
            constants
                .load(address, port.bits() / 8)
                .orElseGet(() -> load(address, port.bits() / 8)));
      }
    }
    return inputs;
  }

  /** An address is made of what the registers held before, but a push stores once it has room. */
  void write(List<Outcome.Result> results) {
    List<Runnable> stores = new ArrayList<>();
    for (int index = 0; index < results.size(); index++) {
      if (line.outputs().get(index) instanceof Operand.Memory memory) {
        Term address = accessed(memory, row.outputs().get(index));
        Term word = orJunk(results.get(index).value(), results.get(index).defined());
        stores.add(() -> store(address, word));
      }
    }
    row.flagsWritten().forEach(flag -> path.clear(machine.location(flag)));
    for (int index = 0; index < results.size(); index++) {
      Outcome.Result result = results.get(index);
      if (row.outputs().get(index) instanceof Port.InFlag out) {
        path.set(machine.location(out.flag()), result.value(), result.defined());
      } else if (line.outputs().get(index) instanceof Operand.Physical physical) {
        write(physical.register(), result.value(), result.defined());
      }
    }
    stores.forEach(Runnable::run);
  }

  private void write(Register register, Term word, Term defined) {
    int bits = machine.bits(register);
    Term whole =
        word.bits() == bits || row.is(Trait.CLEARS_UPPER_BITS)
            ? word.resize(bits, false)
            : Term.concat(
                List.of(
                    word, machine.read(path, register).extract(word.bits(), bits - word.bits())));
    if (register.equals(machine.target.stackPointer())) {
      stack.move(path, orJunk(whole, defined), origin);
    } else {
      path.set(machine.location(register), whole, defined);
    }
  }

  private Term orJunk(Term word, Term defined) {
    return defined.is(1) ? word : defined.select(word, path.junk(word.bits()));
  }

  private Term stackPointer() {
    return machine.read(path, machine.target.stackPointer());
  }

  private Term address(Operand.Memory memory) {
    int bits = machine.target.pointerBits();
    Term sum = memory.symbol().map(constants::address).orElseGet(() -> machine.pointer(0));
    if (memory.base().isPresent()) {
      sum = machine.read(path, memory.base().get(), bits).add(sum);
    }
    if (memory.index().isPresent()) {
      sum =
          sum.add(
              machine
                  .read(path, memory.index().get(), bits)
                  .multiply(machine.pointer(memory.scale())));
    }
    return sum.add(memory.displacement());
  }

  private Term accessed(Operand.Memory memory, Port port) {
    Term address = address(memory);
    if (row.is(Trait.NEEDS_ALIGNED_ACCESS) || row.is(Trait.LEGACY_SSE)) {
      path.check(
          Access.isAligned(address, port.bits() / 8), origin, "may make a misaligned access");
    }
    return address;
  }

  private Term load(Term address, int bytes) {
    Optional<Term> own = stack.load(path, address, bytes, origin);
    if (own.isPresent()) {
      return own.get();
    }
    path.access(false, address, bytes, origin);
    return machine.words.load(machine.memory(path), address, bytes);
  }

  private void store(Term address, Term word) {
    if (!stack.store(path, address, word, origin)) {
      path.access(true, address, word.bits() / 8, origin);
      path.set(machine.memory, machine.words.store(machine.memory(path), address, word));
    }
  }
}
