package org.loops.dsl;

import java.nio.file.Path;
import java.util.List;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.frontend.Analysis;

/** The way into the compiler. One run reports all errors that do not depend on each other. */
public final class Pipeline {
  /** The result of the front end alone. */
  public record Checked(Analysis source, List<Diagnostic> diagnostics, boolean isRefused) {}

  private Pipeline() {}

  /** Throws {@link PassFailure} for a fault of loopc's own, and nothing for one of the program. */
  public static Compilation compile(Path entry, Options options, Observer observer) {
    return compileUntil(Pass.VALIDATION, entry, options, observer);
  }

  /** Stops after that pass. Before emission, there is no assembly and no export information. */
  public static Compilation compileUntil(
      Pass last, Path entry, Options options, Observer observer) {
    return Driver.compileUntil(last, entry, options, observer);
  }

  /** Goes on from where {@link #check} has stopped, under the same options. */
  public static Compilation compile(Checked checked, Options options, Observer observer) {
    return Driver.compile(checked, options, observer);
  }

  public static Checked check(Path entry, Options options, Observer observer) {
    return Driver.check(entry, options, observer);
  }
}
