package org.loops.dsl.machine;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;

/**
 * Proves that the stack pointer is back at its entry value at each return. It follows pointers into
 * the stack through registers and slots, since a frame that is realigned, or probed in a loop, gets
 * its stack pointer back from a copy. It takes on trust that no store through another pointer, or
 * with an index, hits such a copy.
 */
final class StackBalance {
  /**
   * A pointer into the stack.
   *
   * @param origin stands for the stack pointer on entry, or after one instruction that rounds it
   */
  private record Position(long origin, long offset) {
    static final Position ENTRY = new Position(-1, 0);

    /** The origin of a plain number, which a large frame adds to its stack pointer. */
    static final long NUMBER = -2;

    boolean overlaps(int bytes, Position other, int otherBytes) {
      return origin == other.origin
          && offset < other.offset + otherBytes
          && other.offset < offset + bytes;
    }

    Position plus(long bytes) {
      return new Position(origin, offset + bytes);
    }
  }

  /** The registers and the slots that are known to hold a position. */
  private record State(Map<Register, Position> registers, Map<Position, Position> slots) {
    State copy() {
      return new State(new HashMap<>(registers), new HashMap<>(slots));
    }

    /** Keeps what the other knows too, and says whether that is less than before. */
    boolean meet(State other) {
      boolean lostRegister = registers.entrySet().retainAll(other.registers.entrySet());
      boolean lostSlot = slots.entrySet().retainAll(other.slots.entrySet());
      return lostRegister || lostSlot;
    }

    Optional<Position> address(Operand.Memory memory) {
      Optional<Operand> base = memory.index().isEmpty() ? memory.base() : Optional.empty();
      return base.flatMap(this::content).map(start -> start.plus(memory.displacement()));
    }

    Optional<Position> content(Operand operand) {
      if (operand instanceof Operand.Memory memory) {
        return address(memory).map(slots::get);
      }
      if (operand instanceof Operand.Immediate number) {
        return Optional.of(new Position(Position.NUMBER, number.value()));
      }
      return operand instanceof Operand.Physical physical
          ? Optional.ofNullable(registers.get(physical.register()))
          : Optional.empty();
    }
  }

  private final Target target;
  private final Register stackPointer;
  private final int wordBytes;

  private final Clobbers clobbers;

  /** Where the function at hand loads its stack pointer from. No other slot is worth following. */
  private final Set<Operand> restoredFrom = new HashSet<>();

  StackBalance(Target target) {
    this.target = target;
    stackPointer = target.stackPointer();
    wordBytes = target.pointerBits() / 8;
    // No convention is trusted to keep a copy of the stack pointer.
    clobbers = new Clobbers(target, target.registers());
  }

  static PointerEffect effectOf(MachineInstruction instruction, Target target) {
    Opcode opcode = instruction.opcode();
    if (opcode instanceof Opcode.Native known) {
      return target.pointerEffect(known.row());
    }
    if (opcode instanceof Opcode.Copy copy && copy.bits() == target.bits(Bank.GENERAL)) {
      return PointerEffect.COPY;
    }
    return opcode instanceof Opcode.Return ? PointerEffect.RETURN : PointerEffect.OTHER;
  }

  /** Takes each function after those that it calls. */
  void check(MachineFunction function, Violations violations) {
    clobbers.add(function);
    restoredFrom.clear();
    List<MachineInstruction> code = function.instructions();
    for (int at = 0; at < code.size(); at++) {
      if (code.get(at).effects().registersWritten().contains(stackPointer)) {
        code.subList(Math.max(0, at - 1), at + 1)
            .forEach(each -> restoredFrom.addAll(each.inputs()));
      }
    }
    State entry = new State(Map.of(stackPointer, Position.ENTRY), Map.of());
    new BlockSolver<>(State::copy, State::meet)
        .forward(
            function.blocks(), entry, (state, index) -> run(function, index, state, violations));
  }

  private void run(MachineFunction function, int block, State state, Violations violations) {
    long place = (long) block << Integer.SIZE;
    for (MachineInstruction instruction : function.blocks().get(block).instructions()) {
      if (effectOf(instruction, target) == PointerEffect.RETURN) {
        violations.require(
            Position.ENTRY
                .plus(-(long) wordBytes * instruction.effects().loads().size())
                .equals(state.registers().get(stackPointer)),
            instruction,
            "the stack pointer is not back at its entry value");
      } else {
        step(instruction, place++, state);
      }
    }
  }

  private void step(MachineInstruction instruction, long place, State state) {
    PointerEffect effect = effectOf(instruction, target);
    Optional<Position> result = result(effect, instruction.inputs(), state);
    Optional<Position> top = Optional.ofNullable(state.registers().get(stackPointer));
    state.registers().keySet().removeAll(clobbers.of(instruction));
    for (MachineEffects.Access store : instruction.effects().stores()) {
      store(store.address(), store.bits() / 8, result, state);
    }
    for (Register register : instruction.effects().registersWritten()) {
      state.registers().remove(register);
      result.ifPresent(position -> state.registers().put(register, position));
      if (register.equals(stackPointer) && result.isEmpty()) {
        state.registers().put(register, new Position(place, 0));
      }
    }
    if (effect == PointerEffect.PUSH || effect == PointerEffect.POP) {
      // Its inputs are the words, and then the stack pointer if it has a port for that.
      long bytes = (long) wordBytes * Math.max(1, instruction.inputs().size() - 1);
      long by = effect == PointerEffect.PUSH ? -bytes : bytes;
      top.ifPresent(before -> state.registers().put(stackPointer, before.plus(by)));
    }
  }

  private static Optional<Position> result(
      PointerEffect effect, List<Operand> inputs, State state) {
    return switch (effect) {
      case COPY -> state.content(inputs.get(0));
      case ADDRESS -> state.address((Operand.Memory) inputs.get(0));
      case ADD -> moved(inputs, 1, state);
      case SUBTRACT -> moved(inputs, -1, state);
      case PUSH, POP, CALL, RETURN, OTHER -> Optional.empty();
    };
  }

  private static Optional<Position> moved(List<Operand> inputs, int sign, State state) {
    return state
        .content(inputs.get(1))
        .filter(by -> by.origin() == Position.NUMBER)
        .flatMap(by -> state.content(inputs.get(0)).map(start -> start.plus(sign * by.offset())));
  }

  private void store(Operand.Memory memory, int bytes, Optional<Position> value, State state) {
    Optional<Position> address = state.address(memory);
    if (address.isPresent()) {
      Position start = address.get();
      state.slots().keySet().removeIf(slot -> slot.overlaps(wordBytes, start, bytes));
      if (value.isPresent() && restoredFrom.contains(memory)) {
        state.slots().put(start, value.get());
      }
    }
  }
}
