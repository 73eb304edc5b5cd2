package org.loops.dsl.x86.emit;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.machine.Operand;

/** The two dialects of the GNU assembler. */
public enum Syntax {
  ATT,
  INTEL;

  /** From here on a constant is more likely a bit pattern than a count. */
  private static final long LEAST_HEXADECIMAL = 1 << 16;

  String mnemonic(Spelling spelling) {
    return spelling.mnemonics().get(this == ATT ? 0 : 1);
  }

  /** One line of code, from arguments in Intel's order. */
  String instruction(String mnemonic, List<Argument> arguments) {
    StringBuilder line = new StringBuilder("\t").append(mnemonic);
    for (int at = 0; at < arguments.size(); at++) {
      line.append(at == 0 ? "\t" : ", ");
      line.append(argument(arguments.get(this == ATT ? arguments.size() - 1 - at : at)));
    }
    return line.toString();
  }

  String register(Register register, int bits) {
    String whole = register.name().toLowerCase(Locale.ROOT);
    String name =
        switch (register.bank()) {
          case GENERAL -> generalName(whole, bits);
          case VECTOR -> bits > 128 ? whole.replace('x', 'y') : whole;
          case MMX -> whole;
        };
    return this == ATT ? "%" + name : name;
  }

  private String argument(Argument argument) {
    if (argument instanceof Argument.Named named) {
      return register(named.register(), named.bits());
    }
    if (argument instanceof Argument.Access access) {
      return this == ATT
          ? attAddress(access.memory())
          : intelWidth(access.bits()) + intelAddress(access.memory());
    }
    if (argument instanceof Argument.Symbol symbol) {
      return symbol.text();
    }
    long value = ((Argument.Constant) argument).value();
    boolean small = -LEAST_HEXADECIMAL < value && value < LEAST_HEXADECIMAL;
    String digits =
        small
            ? Long.toString(value)
            : (value < 0 ? "-0x" + Long.toHexString(-value) : "0x" + Long.toHexString(value));
    return this == ATT ? "$" + digits : digits;
  }

  private static String generalName(String whole, int bits) {
    boolean numbered = Character.isDigit(whole.charAt(1));
    String stem = whole.substring(1);
    return switch (bits) {
      case 8 -> numbered ? whole + "b" : stem.replace("x", "") + "l";
      case 16 -> numbered ? whole + "w" : stem;
      case 32 -> numbered ? whole + "d" : "e" + stem;
      default -> whole;
    };
  }

  private String attAddress(Operand.Memory memory) {
    int offset = memory.displacement();
    if (memory.symbol().isPresent()) {
      return memory.symbol().get()
          + (offset > 0 ? "+" : "")
          + (offset == 0 ? "" : offset)
          + "(%rip)";
    }
    String registers = memory.base().map(this::inAddress).orElse("");
    if (memory.index().isPresent()) {
      registers +=
          "," + inAddress(memory.index().get()) + (memory.scale() == 1 ? "" : "," + memory.scale());
    }
    return registers.isEmpty()
        ? Integer.toString(offset)
        : (offset == 0 ? "" : offset) + "(" + registers + ")";
  }

  private String intelAddress(Operand.Memory memory) {
    StringJoiner terms = new StringJoiner(" + ");
    memory.symbol().ifPresent(symbol -> terms.add("rip").add(symbol));
    memory.base().ifPresent(base -> terms.add(inAddress(base)));
    memory
        .index()
        .ifPresent(
            index ->
                terms.add(inAddress(index) + (memory.scale() == 1 ? "" : "*" + memory.scale())));
    long offset = memory.displacement();
    if (terms.length() == 0) {
      return "[" + offset + "]";
    }
    return "[" + terms + (offset == 0 ? "" : offset > 0 ? " + " + offset : " - " + -offset) + "]";
  }

  private static String intelWidth(int bits) {
    return switch (bits) {
      case 8 -> "byte ptr ";
      case 16 -> "word ptr ";
      case 32 -> "dword ptr ";
      case 64 -> "qword ptr ";
      case 128 -> "xmmword ptr ";
      case 256 -> "ymmword ptr ";
      default -> "";
    };
  }

  private String inAddress(Operand operand) {
    return register(((Operand.Physical) operand).register(), 64);
  }
}
