package org.loops.dsl.ide.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.frontend.Analysis;

/**
 * What a command sees of the world, so that a test can run it in its own process.
 *
 * @param coloured whether messages on {@code err} have colour
 * @param report takes the diagnostics in the place of {@code err}, if one is wanted
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean coloured,
    Caller caller,
    Report report) {
  private static final int ERRORS_SHOWN = 100;

  public Terminal(
      PrintWriter out,
      PrintWriter err,
      Map<String, String> environment,
      boolean coloured,
      Caller caller) {
    this(out, err, environment, coloured, caller, new Report());
  }

  public static Terminal ofProcess() {
    Map<String, String> environment = System.getenv();
    boolean coloured = Caller.THIS_PROCESS.isWatched() && allowsColour(environment);
    return new Terminal(
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        environment,
        coloured,
        Caller.THIS_PROCESS);
  }

  public static boolean allowsColour(Map<String, String> environment) {
    return environment.getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(environment.get("TERM"));
  }

  private static PrintWriter writer(FileDescriptor descriptor) {
    return new PrintWriter(new FileOutputStream(descriptor), true, UTF_8);
  }

  public Terminal withColour(boolean wanted) {
    return new Terminal(out, err, environment, wanted, caller, report);
  }

  /** A report has standard output to itself, so all else goes to standard error. */
  public Terminal withFormat(Report.Format format) {
    report.choose(format);
    return report.isWanted() ? new Terminal(err, err, environment, coloured, caller, report) : this;
  }

  public void print(String text) {
    out.print(text);
    out.flush();
  }

  public void error(String message) {
    report.add(new Report.Remark(message, true));
    err.print(new TerminalRenderer(coloured).renderError(message));
    err.flush();
  }

  /**
   * Warns about the command line or the environment. Such a warning has no code, so only -nowarning
   * turns it off.
   */
  public void warn(String message, Warnings warnings) {
    if (warnings.enabled().isEmpty()) {
      return;
    }
    if (warnings.areErrors()) {
      throw new Failure(message);
    }
    report.add(new Report.Remark(message, false));
    err.print("loopc: warning: " + message.replaceAll("\\p{Cntrl}", "?") + "\n");
    err.flush();
  }

  /** For diagnostics whose program is not at hand, so that a report gives no fix for them. */
  public void report(List<Diagnostic> diagnostics) {
    give(diagnostics, Diagnostic::isError, Optional.empty(), ERRORS_SHOWN);
  }

  public void report(List<Diagnostic> diagnostics, Predicate<Diagnostic> isFatal, Analysis source) {
    give(diagnostics, isFatal, Optional.of(source), ERRORS_SHOWN);
  }

  /** For a check whose report is its purpose, and must name every function that fails. */
  public void reportAll(
      List<Diagnostic> diagnostics, Predicate<Diagnostic> isFatal, Analysis source) {
    give(diagnostics, isFatal, Optional.of(source), Integer.MAX_VALUE);
  }

  private void give(
      List<Diagnostic> diagnostics,
      Predicate<Diagnostic> isFatal,
      Optional<Analysis> source,
      int mostErrors) {
    if (report.isWanted()) {
      report.add(diagnostics, isFatal, source);
      return;
    }
    TerminalRenderer renderer = new TerminalRenderer(coloured);
    int errors = 0;
    for (Diagnostic each : diagnostics) {
      errors += isFatal.test(each) ? 1 : 0;
      if (errors <= mostErrors) {
        err.print(renderer.render(each, isFatal.test(each)));
      }
    }
    err.flush();
    if (errors > mostErrors) {
      error("found " + errors + " errors; at most " + mostErrors + " are printed");
    }
  }
}
