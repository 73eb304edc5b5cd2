package org.loops.dsl.tests.generator;

import java.util.EnumSet;
import java.util.Locale;
import java.util.SplittableRandom;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.tests.harness.Dice;

/** The kinds of program. Each has one export function, and is safe on all arguments. */
enum Family {
  /** The whole language. It only estimates how many registers it needs. */
  GENERAL,
  /** For x86-64 alone. */
  CROWDED,
  ALIASING;

  Sample sample(long seed) {
    return sample(seed, Processor.X86_64);
  }

  Sample sample(long seed, Processor processor) {
    // The seed is scrambled, since neighbouring seeds would start with similar choices.
    Dice dice = new Dice(new SplittableRandom(seed).nextLong());
    Script script = new Script(name().toLowerCase(Locale.ROOT) + seed, dice, processor.target());
    switch (this) {
      case GENERAL -> Routine.writeProgram(script);
      case CROWDED -> new CrowdedProgram(script).write();
      case ALIASING -> new AliasingProgram(script).write();
    }
    String text =
        this == ALIASING
            ? AliasingProgram.withoutRefusedLines(script.text(), processor)
            : script.text();
    return new Sample(script.name(), seed, text);
  }

  /** Whether the compiler may refuse such a program with this error. */
  boolean allows(Code code) {
    return switch (this) {
      case GENERAL -> code == Code.TOO_MANY_LIVE_VALUES;
      case CROWDED -> false;
      case ALIASING ->
          code == Code.NO_SUCH_FORM
              || code == Code.TOO_MANY_LIVE_VALUES
              || EnumSet.range(Code.STALE_ARRAY, Code.ARRAY_NEEDS_COPY).contains(code);
    };
  }
}
