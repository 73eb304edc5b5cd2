package org.loops.dsl.arm.read;

import static org.loops.dsl.machine.read.Unreadable.require;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arm.isa.Arm;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRows;
import org.loops.dsl.machine.read.Dialect;
import org.loops.dsl.machine.read.Lexemes;
import org.loops.dsl.machine.read.Unreadable;

/**
 * Thumb-2 in the unified syntax. It reads an IT block as conditional instructions, and the three
 * that compute the address of a constant as one. Trusted.
 */
public final class ArmDialect implements Dialect {
  private static final Set<String> MODES = Set.of(".syntax unified", ".thumb");
  private static final Pattern TYPE = Pattern.compile("\\.type (" + Lexemes.NAME + "), ?%function");
  private static final Pattern BLOCK = Pattern.compile("i(t[te]{0,3})");

  /** The {@code add} stands 8 bytes after this, and reads the program counter as 4 more. */
  private static final Pattern LOW_HALF = Pattern.compile("#:lower16:\\((\\S+) - \\. - 12\\)");

  private final ArmMnemonics mnemonics = new ArmMnemonics();
  private final Set<String> modes = new HashSet<>();
  private final Set<String> functions = new HashSet<>();

  /** Of the instructions that are left of an IT block. */
  private final Deque<Condition> conditions = new ArrayDeque<>();

  /** The instructions that are left of an address. */
  private final Deque<String> expected = new ArrayDeque<>();

  @Override
  public Target target() {
    return Arm.TARGET;
  }

  @Override
  public char commentMark() {
    return '@';
  }

  @Override
  public boolean joinsInstructions() {
    return true;
  }

  @Override
  public boolean directive(String text) {
    Matcher type = TYPE.matcher(text);
    if (type.matches()) {
      functions.add(type.group(1));
    } else if (MODES.contains(text)) {
      interrupt();
      modes.add(text);
    }
    return type.matches() || MODES.contains(text);
  }

  /** Only the address of a function has the bit that keeps the processor in its Thumb state. */
  @Override
  public void label(String name) {
    requireModes();
    require(
        name.startsWith(".L") || functions.contains(name),
        "`%1$s` needs `.type %1$s, %%function` before it".formatted(name));
  }

  private void requireModes() {
    require(modes.equals(MODES), "`.syntax unified` and `.thumb` must come before the code");
  }

  @Override
  public void interrupt() {
    require(conditions.isEmpty(), "an IT block must end before this");
    require(expected.isEmpty(), "`" + expected.peek() + "` must come before this");
  }

  @Override
  public List<Found> instruction(String mnemonic, List<String> operands) {
    requireModes();
    if ((mnemonic + " " + String.join(", ", operands)).equals(expected.peek())) {
      expected.remove();
      return List.of();
    }
    if (!conditions.isEmpty()) {
      Found found = mnemonics.conditional(mnemonic, conditions.remove(), operands);
      require(
          conditions.isEmpty() || !found.row().equals(ArmRows.FAR_BRANCH),
          "a jump must be the last of its IT block");
      return List.of(found);
    }
    interrupt();
    Matcher block = BLOCK.matcher(mnemonic);
    if (block.matches() && operands.size() == 1) {
      Condition first =
          ArmOperands.condition(operands.get(0))
              .orElseThrow(() -> Unreadable.operand(operands.get(0)));
      block.group(1).chars().forEach(each -> conditions.add(each == 't' ? first : first.negated()));
      return List.of();
    }
    if (mnemonic.equals("movw") && operands.size() == 2 && operands.get(1).startsWith("#:")) {
      return List.of(address(operands.get(0), operands.get(1)));
    }
    return mnemonic.equals("nop") && operands.isEmpty()
        ? List.of()
        : List.of(mnemonics.plain(mnemonic, operands));
  }

  private Found address(String register, String half) {
    Matcher low = LOW_HALF.matcher(half);
    if (!low.matches()) {
      throw Unreadable.operand(half);
    }
    expected.add("movt %s, #:upper16:(%s - . - 8)".formatted(register, low.group(1)));
    expected.add("add %s, pc".formatted(register));
    return new Found(
        ArmOperation.ADR.row(),
        List.of(ArmOperands.general(register)),
        List.of(Lexemes.displaced(low.group(1))));
  }
}
