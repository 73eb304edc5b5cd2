package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.function.Function;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;

/** How a target's assembler spells code. All else in the file is the same for every target. */
public interface AssemblySyntax {
  /** From 2^16 on, a constant is more likely a bit pattern than a count. */
  static String number(long value) {
    return -(1 << 16) < value && value < 1 << 16
        ? Long.toString(value)
        : (value < 0 ? "-0x" + Long.toHexString(-value) : "0x" + Long.toHexString(value));
  }

  static String displaced(String label, int offset) {
    return label + (offset > 0 ? "+" : "") + (offset == 0 ? "" : offset);
  }

  /** The directives that open the file. */
  List<String> opening();

  /** The directives that close an ELF file. */
  List<String> notes();

  /** What {@code .type} calls a function. */
  default String functionType() {
    return "@function";
  }

  /** The bytes that the address of a function had best be a multiple of. */
  default int functionAlignment() {
    return 16;
  }

  /** The instructions with which an export function must start. */
  default List<String> landingPad() {
    return List.of();
  }

  /** {@code labels} names a destination, and the symbol of an address. */
  String instruction(MachineInstruction instruction, Function<Operand, String> labels);

  /** A whole register, as a {@code .cfi_} directive names it. */
  String register(Register register);
}
