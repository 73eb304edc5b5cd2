package org.loops.dsl.backend.debug;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Type;

/** Encodes a location for DWARF's stack machine. */
record DwarfExpressions(ToIntFunction<Register> numbers, Register stackPointer) {
  private static final int DEREFERENCE = 0x06;
  private static final int REGISTER = 0x90;
  private static final int REGISTER_PLUS = 0x92;
  private static final int PIECE = 0x93;

  List<Integer> of(DebugLocation location, Type type) {
    List<Integer> bytes = new ArrayList<>();
    if (location instanceof DebugLocation.InCells array) {
      for (Optional<DebugLocation> cell : array.cells()) {
        cell.ifPresent(place -> add(place, bytes));
        add(PIECE, bytes, ((Type.Array) type).element().bytes());
      }
    } else {
      add(location, bytes);
      if (location instanceof DebugLocation.InRegister) {
        // Its low bytes as they are, which a debugger must not convert from the register's type.
        add(PIECE, bytes, ((Type.Word) type).bytes());
      }
    }
    return bytes;
  }

  private void add(DebugLocation location, List<Integer> bytes) {
    if (location instanceof DebugLocation.InRegister in) {
      add(REGISTER, bytes, numbers.applyAsInt(in.register()));
    } else if (location instanceof DebugLocation.InFrame in) {
      add(REGISTER_PLUS, bytes, numbers.applyAsInt(stackPointer), in.offset());
    } else if (((DebugLocation.Behind) location).pointer() instanceof DebugLocation.InRegister in) {
      add(REGISTER_PLUS, bytes, numbers.applyAsInt(in.register()), 0);
    } else {
      add(((DebugLocation.Behind) location).pointer(), bytes);
      add(DEREFERENCE, bytes);
    }
  }

  /** No operand is negative, and so one LEB128 serves as signed and as unsigned. */
  private static void add(int operation, List<Integer> bytes, int... operands) {
    bytes.add(operation);
    for (int operand : operands) {
      int rest = operand;
      for (; rest >= 0x40; rest >>= 7) {
        bytes.add((rest & 0x7f) | 0x80);
      }
      bytes.add(rest);
    }
  }
}
