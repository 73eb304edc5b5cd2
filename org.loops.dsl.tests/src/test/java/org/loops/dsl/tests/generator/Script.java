package org.loops.dsl.tests.generator;

import com.google.errorprone.annotations.FormatMethod;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.x86.isa.X86;

/** The text of one program, as it is written. */
final class Script {
  private final String name;
  private final Dice dice;
  private final Target target;
  private final StringBuilder text = new StringBuilder();
  private int indentation;
  private int names;

  Script(String name, Dice dice, Target target) {
    this.target = target;
    this.name = name;
    this.dice = dice;
  }

  /** The name of the export function. */
  String name() {
    return name;
  }

  Dice dice() {
    return dice;
  }

  /** The word of a general register. */
  Type.Word word() {
    return Type.Word.of(target.pointerBits());
  }

  int bits() {
    return word().bits();
  }

  Target target() {
    return target;
  }

  /** Only x86-64 programs have vectors, MMX registers and msfs. */
  boolean isX86() {
    return target == X86.TARGET;
  }

  /** How many registers to spare where there are few, and each load takes one. */
  int scarcity() {
    return !isX86() && target.allocatable(Bank.GENERAL).size() < 16 ? 2 : 0;
  }

  /** That width, or the widest that a register holds. */
  int held(int bits) {
    return target.hasRegisterFor(bits) ? bits : bits();
  }

  String fresh(String stem) {
    return stem + names++;
  }

  /** A name that no other program has, so that many can share a file. */
  String freshGlobal(String stem) {
    return name + "_" + fresh(stem);
  }

  @FormatMethod
  void line(String format, Object... parts) {
    String line = format.formatted(parts);
    indentation -= line.startsWith("}") ? 1 : 0;
    text.append("  ".repeat(indentation)).append(line).append('\n');
    indentation += line.endsWith("{") ? 1 : 0;
  }

  String text() {
    return text.toString();
  }
}
