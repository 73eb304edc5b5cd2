package org.loops.dsl.ide.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.TerminalRenderer;

/**
 * What a command sees of the world, so that a test can run it in its own process.
 *
 * @param coloured whether messages on {@code err} have colour
 */
public record Terminal(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean coloured,
    Caller caller) {
  private static final int ERRORS_SHOWN = 100;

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
    return new Terminal(out, err, environment, wanted, caller);
  }

  public void print(String text) {
    out.print(text);
    out.flush();
  }

  public void error(String message) {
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
    err.print("loopc: warning: " + message.replaceAll("\\p{Cntrl}", "?") + "\n");
    err.flush();
  }

  public void report(List<Diagnostic> diagnostics) {
    report(diagnostics, Diagnostic::isError);
  }

  /** For a check whose report is its purpose, and must name every function that fails. */
  public void reportAll(List<Diagnostic> diagnostics, Predicate<Diagnostic> isFatal) {
    TerminalRenderer renderer = new TerminalRenderer(coloured);
    diagnostics.forEach(each -> err.print(renderer.render(each, isFatal.test(each))));
    err.flush();
  }

  public void report(List<Diagnostic> diagnostics, Predicate<Diagnostic> isFatal) {
    int errors = 0;
    int shown = 0;
    for (Diagnostic each : diagnostics) {
      errors += isFatal.test(each) ? 1 : 0;
      shown += errors <= ERRORS_SHOWN ? 1 : 0;
    }
    reportAll(diagnostics.subList(0, shown), isFatal);
    if (errors > ERRORS_SHOWN) {
      error("found " + errors + " errors; at most " + ERRORS_SHOWN + " are printed");
    }
  }
}
