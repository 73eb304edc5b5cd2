package org.loops.dsl.interpreter;

import static java.util.stream.Collectors.joining;

import java.security.SecureRandom;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;

/** Runs the {@code exec} directives of a program, and words their results as jasminc does. */
public final class Execs {
  // A compilation has to end. Signing with ML-DSA takes many steps, but in short loops.
  private static final long STEPS = 1_000_000_000;
  private static final long ITERATIONS = 1_000_000;

  private Execs() {}

  /** Gives the text to print, and reports the first directive that stops. */
  public static String run(Program program, Reporter reporter, BooleanSupplier isCancelled) {
    var patience = new Interpreter.Patience(STEPS, ITERATIONS, isCancelled);
    StringBuilder transcript = new StringBuilder();
    for (Program.Exec exec : program.execs()) {
      Memory memory = new Memory(exec.memory());
      try {
        List<RuntimeValue> results =
            new Interpreter(program, memory, new SecureRandom(), patience)
                .call(exec.function(), List.of());
        transcript.append(heading(exec));
        results.forEach(result -> transcript.append(shown(result)).append('\n'));
      } catch (Refusal stop) {
        reporter.report(stop.diagnostic().label(exec.span(), "while running this"));
        break;
      }
    }
    return transcript.toString();
  }

  private static String heading(Program.Exec exec) {
    String ranges =
        exec.memory().stream()
            .map(each -> each.address() + ":" + each.size())
            .collect(joining(", "));
    return "Evaluation of " + exec.function() + " (" + ranges + "):\n";
  }

  private static String shown(RuntimeValue value) {
    if (value instanceof Bytes array) {
      return IntStream.range(0, array.length())
          .mapToObj(array::get)
          .map(each -> each.isPresent() ? "%X".formatted(each.getAsInt()) : "undef")
          .collect(joining("; ", "[", "]"));
    }
    return value instanceof RuntimeValue.Numeric number
        ? "%X".formatted(number.value())
        : String.valueOf(((RuntimeValue.Truth) value).value());
  }
}
