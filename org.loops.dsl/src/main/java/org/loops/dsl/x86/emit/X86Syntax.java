package org.loops.dsl.x86.emit;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Spelling;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;

/** The two dialects of the GNU assembler. */
public record X86Syntax(boolean intel, boolean isElf) implements AssemblySyntax {

  @Override
  public List<String> opening() {
    return List.of(intel ? ".intel_syntax noprefix" : ".att_syntax");
  }

  /**
   * Tells the linker that the code needs no executable stack, and runs under indirect branch
   * tracking and a shadow stack. One object that is silent turns these off for the whole library.
   */
  @Override
  public List<String> notes() {
    return List.of(
        ".section\t.note.GNU-stack,\"\",@progbits",
        ".section\t.note.gnu.property,\"a\",@note",
        ".p2align\t3",
        ".long\t4, 16, 5\t# sizes of name and content, NT_GNU_PROPERTY_TYPE_0",
        ".asciz\t\"GNU\"",
        ".long\t0xc0000002, 4, 3, 0\t# X86_FEATURE_1_AND, its size, IBT | SHSTK");
  }

  @Override
  public List<String> landingPad() {
    return isElf ? List.of("endbr64") : List.of();
  }

  @Override
  public String register(Register register) {
    return register(register, 64);
  }

  @Override
  public String instruction(MachineInstruction instruction, Function<Operand, String> labels) {
    Spelling spelling = instruction.row().spelling();
    String mnemonic = spelling.mnemonics().get(intel ? 1 : 0);
    if (!instruction.inputs().isEmpty()
        && instruction.inputs().get(0) instanceof Operand.Test test) {
      mnemonic += test.condition().name().toLowerCase(Locale.ROOT);
    }
    StringJoiner line = new StringJoiner(", ", mnemonic + "\t", "").setEmptyValue(mnemonic);
    for (Spelling.Slot slot : intel ? spelling.slots() : Lists.reverse(spelling.slots())) {
      if (slot instanceof Spelling.OfPort port) {
        List<Operand> operands = port.output() ? instruction.outputs() : instruction.inputs();
        line.add(operand(port, operands.get(port.index()), labels));
      } else {
        line.add(constant(((Spelling.Literal) slot).value()));
      }
    }
    return line.toString();
  }

  private String register(Register register, int bits) {
    String whole = register.name().toLowerCase(Locale.ROOT);
    String name =
        switch (register.bank()) {
          case GENERAL -> generalName(whole, bits);
          case VECTOR -> bits > 128 ? whole.replace('x', 'y') : whole;
          case MMX -> whole;
        };
    return intel ? name : "%" + name;
  }

  private String operand(Spelling.OfPort port, Operand operand, Function<Operand, String> labels) {
    if (operand instanceof Operand.Immediate immediate) {
      // Counts and control bytes are unsigned to the assembler.
      return constant(port.memoryBits() == 8 ? immediate.value() & 0xff : immediate.value());
    }
    if (operand instanceof Operand.Memory memory) {
      Optional<String> symbol = memory.symbol().map(name -> labels.apply(memory));
      return intel
          ? intelWidth(port.memoryBits()) + intelAddress(memory, symbol)
          : attAddress(memory, symbol);
    }
    if (operand instanceof Operand.Destination) {
      return labels.apply(operand) + (isElf && operand instanceof Operand.External ? "@PLT" : "");
    }
    return register(((Operand.Physical) operand).register(), port.registerBits());
  }

  private String constant(long value) {
    return (intel ? "" : "$") + AssemblySyntax.number(value);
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

  private String attAddress(Operand.Memory memory, Optional<String> symbol) {
    int offset = memory.displacement();
    if (symbol.isPresent()) {
      return AssemblySyntax.displaced(symbol.get(), offset) + "(%rip)";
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

  private String intelAddress(Operand.Memory memory, Optional<String> symbol) {
    StringJoiner terms = new StringJoiner(" + ");
    symbol.ifPresent(name -> terms.add("rip").add(name));
    memory.base().ifPresent(base -> terms.add(inAddress(base)));
    String scale = memory.scale() == 1 ? "" : "*" + memory.scale();
    memory.index().ifPresent(index -> terms.add(inAddress(index) + scale));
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
