package org.loops.dsl;

import java.util.List;
import org.loops.dsl.diagnostics.Diagnostic;

/** A pass threw, or its result failed a check. The fault is loopc's, whatever the program. */
public final class PassFailure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final Pass pass;
  private final transient List<Diagnostic> diagnostics;

  public PassFailure(Pass pass, Throwable cause, List<Diagnostic> diagnostics) {
    super("in pass `" + pass + "`: " + cause, cause);
    this.pass = pass;
    this.diagnostics = diagnostics;
  }

  public Pass pass() {
    return pass;
  }

  /** What had been reported until then. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }
}
