package org.loops.dsl.tests.generator;

import com.google.errorprone.annotations.FormatMethod;
import org.loops.dsl.tests.harness.Dice;

/** The text of one program, as it is written. */
final class Script {
  private final String name;
  private final Dice dice;
  private final StringBuilder text = new StringBuilder();
  private int indentation;
  private int names;

  Script(String name, Dice dice) {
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
