package org.loops.dsl.checks.secrets.code;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.checks.secrets.CallContext;
import org.loops.dsl.checks.secrets.code.MachineCheck.Summary;
import org.loops.dsl.checks.secrets.code.Objection.Channel;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** The analysis of one function's instructions, as one caller runs it. */
final class TaintFlow {
  private final MachineCheck program;
  private final Target target;
  private final CallContext context;
  private final IdentityHashMap<Site, CallContext> inlined = new IdentityHashMap<>();
  private final Map<Long, Objection> leaks = new LinkedHashMap<>();
  private final Map<Integer, Taints> atStart = new HashMap<>();
  private final TreeSet<Integer> pending = new TreeSet<>();

  TaintFlow(MachineCheck program, CallContext context) {
    this.program = program;
    this.target = program.target();
    this.context = context;
  }

  Summary through(List<Block> blocks) {
    reach(0, Taints.onEntry(target));
    Optional<Taints> atReturn = Optional.empty();
    while (!pending.isEmpty()) {
      int index = pending.pollFirst();
      Taints state = atStart.get(index).copy();
      run(blocks.get(index).instructions(), state);
      blocks.get(index).successors().forEach(next -> reach(next, state));
      if (blocks.get(index).ending() instanceof Block.Leave) {
        atReturn.ifPresent(state::join);
        atReturn = Optional.of(state);
      }
    }
    // A function that never returns leaves its callers as they were.
    return new Summary(atReturn.orElseGet(() -> Taints.onEntry(target)), leaks);
  }

  private void reach(int block, Taints state) {
    Taints known = atStart.putIfAbsent(block, state.copy());
    if (known == null || known.join(state)) {
      pending.add(block);
    }
  }

  private void run(List<MachineInstruction> code, Taints state) {
    int at = 0;
    while (at < code.size()) {
      Optional<Exchanges.Found> exchange = Exchanges.at(code, at);
      if (exchange.isPresent()) {
        exchange(exchange.get(), code.subList(at, at + exchange.get().length()), state);
      } else if (code.get(at).opcode() instanceof Opcode.Native known) {
        step(code.get(at), known.row(), state);
      }
      at += exchange.map(Exchanges.Found::length).orElse(1);
    }
  }

  private void exchange(Exchanges.Found pair, List<MachineInstruction> code, Taints state) {
    long first = state.of(pair.first());
    long second = state.of(pair.second());
    for (MachineInstruction instruction : code) {
      checkTiming(instruction, first | second);
      Instruction row = ((Opcode.Native) instruction.opcode()).row();
      row.flagsWritten().forEach(flag -> state.set(flag, first | second));
    }
    state.set(pair.first(), second);
    state.set(pair.second(), first);
  }

  private void step(MachineInstruction instruction, Instruction row, Taints state) {
    Optional<Operand.Destination> callee = instruction.callee();
    if (callee.isPresent()) {
      call(instruction, callee.get(), state);
      return;
    }
    long data = 0;
    for (int index = 0; index < row.inputs().size(); index++) {
      data |= read(instruction, row.inputs().get(index), instruction.inputs().get(index), state);
    }
    if (instruction.jumpTarget().isPresent()) {
      leak(Channel.BRANCH, instruction, instruction.site(), data);
      reach(instruction.jumpTarget().getAsInt(), state);
      return;
    }
    checkTiming(instruction, data);
    if (target.cancelsEqualInputs(row)
        && instruction.inputs().get(0).equals(instruction.inputs().get(1))) {
      data = 0;
    }
    write(
        instruction,
        row,
        target.pointerEffect(row) == PointerEffect.POP ? Taints.SECRET : data,
        state);
  }

  private long read(MachineInstruction instruction, Port port, Operand operand, Taints state) {
    if (port instanceof Port.InFlag bool) {
      return state.of(bool.flag());
    }
    if (operand instanceof Operand.Test test) {
      return test.condition().flagsRead().stream().mapToLong(state::of).reduce(0, (a, b) -> a | b);
    }
    if (!(operand instanceof Operand.Memory memory)) {
      return operand instanceof Operand.Physical physical ? state.of(physical.register()) : 0;
    }
    // An address without a result is that of a prefetch or a flush, which shows in the cache.
    if (port instanceof Port.Address && !instruction.outputs().isEmpty()) {
      return address(memory, state);
    }
    access(instruction, memory, state);
    if (isWordInFrame(memory)) {
      return state.ofWord(memory.displacement(), port.bits());
    }
    return port instanceof Port.Address || !holdsSecret(memory, instruction) ? 0 : Taints.SECRET;
  }

  private void write(MachineInstruction instruction, Instruction row, long data, Taints state) {
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Operand.Memory memory) {
        access(instruction, memory, state);
        if (isWordInFrame(memory)) {
          state.setWord(memory.displacement(), row.outputs().get(index).bits(), data);
        } else {
          memory.origin().ifPresent(origin -> store(instruction, origin, data));
        }
      }
    }
    for (Operand output : instruction.outputs()) {
      if (output instanceof Operand.Physical physical) {
        state.set(physical.register(), data);
      }
    }
    row.flagsWritten().forEach(flag -> state.set(flag, data));
  }

  /** No index or pointer reaches such a word, so it is followed as a register is. */
  private boolean isWordInFrame(Operand.Memory memory) {
    return memory.origin().filter(origin -> origin.place() instanceof Place.Var).isPresent()
        && memory.base().equals(Optional.of(new Operand.Physical(target.stackPointer())));
  }

  /** A cell is taken to be public on the word of the source, so each store must keep that true. */
  private void store(MachineInstruction instruction, Operand.Origin origin, long data) {
    Site statement = origin.statement();
    if (data != 0 && contextOf(statement).storesPublic(origin.place(), statement.span())) {
      note(data, new Objection(Channel.STORE, instruction));
    }
  }

  /** Of the loads that the compiler adds, only constants and the saved stack pointer are public. */
  private boolean holdsSecret(Operand.Memory memory, MachineInstruction load) {
    if (memory.symbol().isPresent()) {
      return false;
    }
    return memory
        .origin()
        .map(
            origin ->
                contextOf(origin.statement())
                    .loadsSecret(origin.place(), origin.statement().span()))
        .orElseGet(() -> !load.outputs().contains(new Operand.Physical(target.stackPointer())));
  }

  private void access(MachineInstruction instruction, Operand.Memory memory, Taints state) {
    Site statement = memory.origin().map(Operand.Origin::statement).orElse(instruction.site());
    leak(Channel.ADDRESS, instruction, statement, address(memory, state));
  }

  private long address(Operand.Memory memory, Taints state) {
    return of(memory.base(), state) | of(memory.index(), state);
  }

  private long of(Optional<Operand> register, Taints state) {
    return register.isPresent() ? state.of(((Operand.Physical) register.get()).register()) : 0;
  }

  private void checkTiming(MachineInstruction instruction, long data) {
    Timing timing = target.timing(((Opcode.Native) instruction.opcode()).row());
    if (timing == Timing.DEPENDENT || (program.doit() && timing == Timing.UNSPECIFIED)) {
      leak(Channel.TIME, instruction, instruction.site(), data);
    }
  }

  private void call(MachineInstruction call, Operand.Destination to, Taints state) {
    if (to instanceof Operand.Callee callee) {
      Site site = call.site();
      Summary summary = program.summary(callee.name(), contextOf(site).enter(site.span()));
      summary.leaks().forEach((mask, objection) -> note(state.translate(mask), objection));
      state.returnFrom(summary.atReturn());
    } else {
      systemCall(call, state);
    }
  }

  /** The only one fills a buffer, given its address and its length, and returns the address. */
  private void systemCall(MachineInstruction call, Taints state) {
    Abi convention = program.convention();
    List<Register> arguments =
        convention.arguments(List.of(Bank.GENERAL, Bank.GENERAL)).orElseThrow();
    long buffer = state.of(arguments.get(0));
    leak(Channel.ADDRESS, call, call.site(), buffer | state.of(arguments.get(1)));
    for (Register register : target.registers()) {
      if (!convention.calleeSaved().contains(register) && !register.equals(target.stackPointer())) {
        state.set(register, Taints.SECRET);
      }
    }
    target.flags().forEach(flag -> state.set(flag, Taints.SECRET));
    state.set(convention.results(List.of(Bank.GENERAL)).orElseThrow().get(0), buffer);
  }

  /** What the source itself reveals there in the same way, it has declassified. */
  private void leak(Channel channel, MachineInstruction instruction, Site statement, long mask) {
    if (mask != 0
        && !leaks.containsKey(mask)
        && !contextOf(statement).reveals(statement.span(), channel.code)) {
      leaks.put(mask, new Objection(channel, instruction));
    }
  }

  private void note(long mask, Objection objection) {
    if (mask != 0) {
      leaks.putIfAbsent(mask, objection);
    }
  }

  /** That of the function in whose text the statement stands. */
  private CallContext contextOf(Site statement) {
    if (statement.caller().isEmpty()) {
      return context;
    }
    Site call = statement.caller().get();
    CallContext known = inlined.get(call);
    if (known == null) {
      known = contextOf(call).enter(call.span());
      inlined.put(call, known);
    }
    return known;
  }
}
