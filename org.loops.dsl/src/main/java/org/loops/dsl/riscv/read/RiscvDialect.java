package org.loops.dsl.riscv.read;

import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.read.Dialect;
import org.loops.dsl.machine.read.Lexemes;
import org.loops.dsl.machine.read.Unreadable;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvCondition;
import org.loops.dsl.riscv.isa.RiscvKind;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/**
 * The instructions of RV32IM, with those macros of the assembler that change no register but their
 * result: {@code li}, {@code lla}, {@code call} and a load from a label. No line may name {@code
 * gp} or {@code tp}, on which a handler of signals relies at any time. Trusted.
 */
public final class RiscvDialect implements Dialect {
  private static final Pattern BASED = Pattern.compile("([^(]*)\\((\\w+)\\)");
  private static final Pattern SYMBOL = Pattern.compile(Lexemes.NAME);
  private static final Set<RiscvRegister> RESERVED =
      EnumSet.of(RiscvRegister.ZERO, RiscvRegister.GP, RiscvRegister.TP);

  private final Map<String, Instruction> rows = new HashMap<>();
  private final Map<String, Operand> tests = new HashMap<>();
  private final Map<String, Operand> registers = new HashMap<>();

  public RiscvDialect() {
    Stream.concat(
            target().families().stream().flatMap(family -> family.rows().stream()),
            RiscvRows.INTERNAL.stream())
        .forEach(this::add);
    for (RiscvRegister each : Sets.complementOf(RESERVED)) {
      registers.put(each.name().toLowerCase(Locale.ROOT), each.operand());
      registers.put("x" + each.number(), each.operand());
    }
  }

  private void add(Instruction row) {
    String mnemonic = row.spelling().mnemonics().get(0);
    if (!row.inputs().contains(new Port.Tested())) {
      rows.put(mnemonic, row);
      return;
    }
    for (RiscvCondition each : RiscvCondition.values()) {
      String whole = mnemonic + each.name().toLowerCase(Locale.ROOT);
      rows.put(whole, row);
      tests.put(whole, new Operand.Test(each));
    }
  }

  @Override
  public Target target() {
    return Riscv.TARGET;
  }

  @Override
  public List<Found> instruction(String mnemonic, List<String> operands) {
    if (mnemonic.equals("nop") && operands.isEmpty()) {
      return List.of();
    }
    Instruction row = rows.get(mnemonic);
    if (row == null) {
      throw Unreadable.mnemonic(mnemonic);
    }
    if (operands.size() != row.spelling().slots().size()) {
      throw Unreadable.operands(mnemonic);
    }
    return List.of(
        new Found(
            row,
            row.outputs().stream().map(port -> operand(row, port, mnemonic, operands)).toList(),
            row.inputs().stream().map(port -> operand(row, port, mnemonic, operands)).toList()));
  }

  private Operand operand(Instruction row, Port port, String mnemonic, List<String> operands) {
    if (port instanceof Port.Fixed fixed) {
      return new Operand.Physical(fixed.register());
    }
    if (port instanceof Port.Address address) {
      return Lexemes.displaced(operands.get(address.position()));
    }
    if (port instanceof Port.Destination destination) {
      String name = operands.get(destination.position());
      Unreadable.require(SYMBOL.matcher(name).matches(), "`" + name + "` is no label");
      return new Operand.Callee(name);
    }
    if (!(port instanceof Port.Explicit explicit)) {
      return tests.get(mnemonic);
    }
    String text = operands.get(explicit.position());
    Set<Form.Kind> kinds = row.forms().get(0).operands().get(explicit.position());
    if (kinds.contains(RiscvKind.REGISTER)) {
      boolean isZero = kinds.contains(RiscvKind.ZERO) && (text.equals("zero") || text.equals("x0"));
      return isZero ? new Operand.Immediate(0) : register(text);
    }
    if (kinds.contains(RiscvKind.MEMORY)) {
      // A store to a label would need a further register.
      return row.inputs().contains(port) && !text.endsWith(")")
          ? Lexemes.displaced(text)
          : based(text);
    }
    return new Operand.Immediate(
        kinds.contains(RiscvKind.WIDE_IMMEDIATE)
            ? Lexemes.number(text, Integer.MIN_VALUE, 0xffff_ffffL)
            : kinds.contains(RiscvKind.COUNT) ? Lexemes.number(text, 0, 31) : twelveBits(text));
  }

  private Operand based(String text) {
    Matcher parts = BASED.matcher(text);
    if (!parts.matches()) {
      throw Unreadable.operand(text);
    }
    return Operand.Memory.at(
        register(parts.group(2)), parts.group(1).isEmpty() ? 0 : twelveBits(parts.group(1)));
  }

  private Operand register(String name) {
    Unreadable.require(
        registers.containsKey(name), "`" + name + "` is no register that may stand here");
    return registers.get(name);
  }

  private static int twelveBits(String text) {
    return Lexemes.number(text, -2048, 2047);
  }
}
