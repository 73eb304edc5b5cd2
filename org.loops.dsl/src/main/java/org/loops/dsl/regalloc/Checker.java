package org.loops.dsl.regalloc;

import com.google.common.collect.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.RowRules;
import org.loops.dsl.machine.Value;

/**
 * Confirms an allocation by running the code on symbols: each register holds the set of values that
 * it is known to equal, and every instruction must find its own values in its registers. It reads
 * only the code before and after, the instruction table and the conventions.
 */
public final class Checker {
  /** Follows the run. It sees a block as often as the checker, and last with the final state. */
  interface Witness {
    default void enters(int block) {}

    /** An instruction over values has taken effect. */
    default void passes(MachineInstruction selected) {}

    /** The state before the block's next allocated instruction, or at last before its branch. */
    default void sees(Site site, int copiedBits, KnownContents state) {}
  }

  private final MachineFunction before;
  private final Map<String, Convention> conventions;
  private final Target target;
  private final Abi external;

  /** A stand-in for what each register held on entry, which a caller may count on. */
  private final Map<Register, Value> originals = new TreeMap<>(Register.IN_ORDER);

  private Witness witness = new Witness() {};

  /** The conventions include that of the function itself. */
  public Checker(
      MachineFunction before, Map<String, Convention> conventions, Target target, Abi external) {
    this.before = before;
    this.conventions = conventions;
    this.target = target;
    this.external = external;
  }

  void showTo(Witness other) {
    witness = other;
  }

  /**
   * Throws {@link IllegalStateException} unless the allocated blocks do what the function's own do.
   */
  public void check(List<Block> after) {
    require(after.size() == before.blocks().size(), "the blocks differ", before.source().site());
    KnownContents entry = new KnownContents(target.registers());
    for (Register register : target.registers()) {
      originals.put(
          register, new Value(-1, register.bank(), target.bits(register.bank()), Optional.empty()));
      entry.add(register, originals.get(register));
    }
    ObjIntConsumer<KnownContents> transfer =
        (state, index) -> {
          witness.enters(index);
          run(before.blocks().get(index), after.get(index), state);
        };
    new BlockSolver<>(KnownContents::copy, KnownContents::meet).forward(after, entry, transfer);
  }

  /** Copies of values move nothing, and moves of registers change no value, so they commute. */
  private void run(Block virtual, Block real, KnownContents state) {
    boolean comparesAlike = real.compared().size() == virtual.compared().size();
    boolean endsAlike = real.ending().equals(virtual.ending()) && comparesAlike;
    require(endsAlike, "a block ends differently", before.source().site());
    Iterator<MachineInstruction> rest = real.instructions().iterator();
    for (MachineInstruction instruction : virtual.instructions()) {
      if (instruction.opcode() instanceof Opcode.Copy) {
        List<Register> holders = state.holding((Value) instruction.inputs().get(0));
        state.forget((Value) instruction.outputs().get(0));
        holders.forEach(register -> state.add(register, (Value) instruction.outputs().get(0)));
      } else {
        MachineInstruction counterpart = skipMoves(rest, state).orElse(null);
        boolean isThere = counterpart != null && counterpart.opcode().equals(instruction.opcode());
        require(isThere, "an instruction is missing", instruction.site());
        requireConstraints(counterpart);
        if (instruction.opcode() instanceof Opcode.Enter) {
          // It has no code, so the parameters are there from the start.
          execute(instruction, counterpart, state);
          witness.sees(instruction.site(), 0, state);
        } else {
          witness.sees(instruction.site(), 0, state);
          execute(instruction, counterpart, state);
        }
      }
      witness.passes(instruction);
    }
    skipMoves(rest, state)
        .ifPresent(extra -> require(false, "an instruction is new", extra.site()));
    if (real.ending() instanceof Block.Branch branch) {
      witness.sees(branch.site(), 0, state);
    }
  }

  private Optional<MachineInstruction> skipMoves(
      Iterator<MachineInstruction> rest, KnownContents state) {
    while (rest.hasNext()) {
      MachineInstruction next = rest.next();
      List<Register> to = Operand.registers(next.outputs());
      if (next.opcode() instanceof Opcode.Copy copy) {
        witness.sees(next.site(), copy.bits(), state);
        move(to, Operand.registers(next.inputs()), copy.bits(), state);
      } else if (next.opcode() instanceof Opcode.Exchange exchange) {

        // An exchange is made of arithmetic, which would destroy a register that is named twice.
        boolean arePair = to.get(0) != to.get(1) && to.get(0).bank() == to.get(1).bank();
        require(arePair, "these registers cannot be exchanged", next.site());
        witness.sees(next.site(), 0, state);
        move(to, List.of(to.get(1), to.get(0)), exchange.bits(), state);
      } else {
        return Optional.of(next);
      }
    }
    return Optional.empty();
  }

  private static void move(List<Register> to, List<Register> from, int bits, KnownContents state) {
    List<List<Value>> moved =
        from.stream()
            .map(source -> state.in(source).stream().filter(value -> value.bits() <= bits).toList())
            .toList();
    for (int index = 0; index < to.size(); index++) {
      Register register = to.get(index);
      state.clear(register);
      moved.get(index).forEach(value -> state.add(register, value));
    }
  }

  private void execute(MachineInstruction virtual, MachineInstruction real, KnownContents state) {
    for (int index = 0; index < virtual.inputs().size(); index++) {
      requireSame(virtual.inputs().get(index), real.inputs().get(index), state, virtual.site());
    }
    for (int index = 0; index < virtual.outputs().size(); index++) {
      if (!(virtual.outputs().get(index) instanceof Value)) {
        requireSame(virtual.outputs().get(index), real.outputs().get(index), state, virtual.site());
      }
    }
    Opcode opcode = virtual.opcode();
    if (opcode instanceof Opcode.Call call) {
      conventions.get(call.callee()).overwritten().forEach(state::clear);
      target.linkRegister().ifPresent(state::clear);
    } else if (opcode instanceof Opcode.SystemCall) {
      for (Register each : target.registers()) {
        boolean saved = each.bank() == Bank.GENERAL && external.calleeSaved().contains(each);
        if (!saved && !each.equals(target.stackPointer())) {
          state.clear(each);
        }
      }
    } else if (opcode instanceof Opcode.Return) {
      Set<Register> overwritten = conventions.get(before.name()).overwritten();
      for (Register register : target.registers()) {
        boolean preserved = state.in(register).contains(originals.get(register));
        // A link register that holds no variables is the frame's to save.
        boolean isReserved =
            target.linkRegister().equals(Optional.of(register))
                && !target.allocatable(register.bank()).contains(register);
        boolean isAllowed = preserved || isReserved || overwritten.contains(register);
        require(isAllowed, "a register is not preserved", virtual.site());
      }
    }
    for (int index = 0; index < virtual.outputs().size(); index++) {
      if (virtual.outputs().get(index) instanceof Value value) {
        Register register = ((Operand.Physical) real.outputs().get(index)).register();
        boolean fits = register.bank() == value.bank() && !register.equals(target.stackPointer());
        require(fits, "a result is in the wrong kind of register", virtual.site());
        state.forget(value);
        if (!(opcode instanceof Opcode.Enter || opcode instanceof Opcode.Undefine)) {
          state.clear(register);
        }
        state.add(register, value);
      }
    }
  }

  private void requireSame(Operand virtual, Operand real, KnownContents state, Site site) {
    if (virtual instanceof Value value) {
      boolean isThere =
          real instanceof Operand.Physical at && state.in(at.register()).contains(value);
      require(isThere, "a value is not in its register", site);
    } else if (virtual instanceof Operand.Memory wanted && real instanceof Operand.Memory found) {
      UnaryOperator<Operand> blank = any -> Operand.IMPLIED;
      require(
          wanted.mapRegisters(blank).equals(found.mapRegisters(blank)), "an address differs", site);
      wanted.base().ifPresent(base -> requireSame(base, found.base().get(), state, site));
      wanted.index().ifPresent(index -> requireSame(index, found.index().get(), state, site));
    } else {
      require(virtual.equals(real), "an operand differs", site);
    }
  }

  private void requireConstraints(MachineInstruction real) {
    List<Register> outputs = Operand.registers(real.outputs());
    Site site = real.site();
    boolean areApart = outputs.size() < 2 || Set.copyOf(outputs).size() == outputs.size();
    require(areApart, "two results share a register", site);

    List<Register> inputs = Operand.registers(real.inputs());
    Convention own = conventions.get(before.name());
    target
        .linkRegister()
        .ifPresent(
            link ->
                require(
                    !own.parameters().contains(link) && !own.results().contains(link),
                    "a word crosses a call in the link register",
                    site));
    boolean exported = before.source().isExported();
    boolean obeyed =
        switch (real.opcode().kind()) {
          case NATIVE ->
              RowRules.usesFixedRegisters(real.row(), real) && RowRules.keepsTies(real.row(), real);
          case CALL -> {
            Convention callee = conventions.get(((Opcode.Call) real.opcode()).callee());
            yield inputs.equals(callee.parameters()) && outputs.equals(callee.results());
          }
          case SYSTEM_CALL -> areArguments(inputs) && areResults(outputs);
          case ENTER -> outputs.equals(own.parameters()) && (!exported || areArguments(outputs));
          case RETURN ->
              inputs.subList(0, own.results().size()).equals(own.results())
                  && (!exported || areResults(inputs));
          case UNWIND, COPY, EXCHANGE, UNDEFINE, COMPARE -> true;
        };
    require(obeyed, "a tie, a fixed register or a convention is not respected", site);
  }

  private boolean areArguments(List<Register> registers) {
    return registers.equals(
        external.arguments(Lists.transform(registers, Register::bank)).orElse(null));
  }

  private boolean areResults(List<Register> registers) {
    return registers.equals(
        external.results(Lists.transform(registers, Register::bank)).orElse(null));
  }

  private void require(boolean holds, String complaint, Site site) {
    if (!holds) {
      throw new IllegalStateException(
          "wrong allocation of " + before.name() + " at " + site.span() + ": " + complaint);
    }
  }
}
