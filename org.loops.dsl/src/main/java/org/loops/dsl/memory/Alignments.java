package org.loops.dsl.memory;

import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;

/**
 * Passes the demand of an {@code #aligned} access on to whoever places the array: the frame, the
 * data, a caller, or the {@code required_alignment} that tells C callers.
 */
record Alignments(Function function, Reporter reporter) {
  void declare(Region parameter) {
    declared(parameter).ifPresent(parameter::require);
  }

  void require(View view, int bytes, Place.Named place, Site site) {
    Region region = view.region();

    if (!view.range().start().isMultipleOf(bytes)) {
      reporter.report(
          misaligned(place, bytes, site, "it need not start at such a place in " + region));
    } else if (region.isParameter()
        && bytes > declared(region).orElse(function.isExported() ? 1 : bytes)) {
      String obstacle = "`%s` does not ask that of its callers".formatted(function.name());
      String cure = "write `#[%s = { %s = u%d }]` on the function";
      reporter.report(
          misaligned(place, bytes, site, obstacle)
              .cure(cure.formatted(KnownAnnotation.REQUIRED_ALIGNMENT, region.owner(), 8 * bytes)));
    }
    region.require(bytes);
  }

  /**
   * The safety check counts offsets from the start of a stack array, and takes that start as
   * aligned. An assignment may have put it anywhere inside another.
   */
  void presume(View view, int bytes, Place.Named place, Site site) {
    if (view.offsets() % bytes != 0) {
      String message =
          "`%s` must be aligned to %d bytes, but an assignment puts it at an odd place in %s"
              .formatted(place.variable(), bytes, view.region());
      reporter.report(
          site.diagnostic(Code.MAY_BE_MISALIGNED, place.span(), message)
              .cure("an assignment between arrays moves nothing; `#copy` moves the bytes"));
    }
  }

  private static Diagnostic misaligned(Place.Named place, int bytes, Site site, String obstacle) {
    String message = "`%s` must be aligned to %d bytes here, but %s";
    return site.diagnostic(
        Code.MISALIGNED, place.span(), message.formatted(place.variable(), bytes, obstacle));
  }

  private Optional<Integer> declared(Region parameter) {
    Annotations annotations = function.site().annotations();
    return annotations.requiredAlignment(parameter.owner().name()).map(bits -> bits / 8);
  }
}
