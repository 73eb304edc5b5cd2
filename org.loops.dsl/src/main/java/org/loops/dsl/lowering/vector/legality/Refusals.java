package org.loops.dsl.lowering.vector.legality;

import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Site;

/** Why a loop cannot be vectorised. Each stands at the statement in the way, and has a cure. */
public final class Refusals {
  private Refusals() {}

  public static Refusal unsupported(Site site, String what, String cure) {
    return notVectorisable(site, "a vector loop cannot have " + what, cure);
  }

  public static Refusal notVectorisable(Site site, String message, String cure) {
    return new Refusal(site.diagnostic(Code.NOT_VECTORISABLE, message).cure(cure));
  }

  static Diagnostic carried(Site site, String message, String cure) {
    return site.diagnostic(Code.CARRIED_VALUE, message + ", so the iterations cannot run at once")
        .cure(cure);
  }

  public static Refusal access(Site site, String message, String cure) {
    return new Refusal(site.diagnostic(Code.IRREGULAR_ACCESS, message).cure(cure));
  }
}
