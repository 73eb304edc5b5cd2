package org.loops.dsl.memory;

import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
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
      reporter.report(
          misaligned(
                  place,
                  bytes,
                  site,
                  "`%s` does not ask that of its callers".formatted(function.name()))
              .cure(
                  "write `#[%s = { %s = u%d }]` on the function"
                      .formatted(KnownAnnotation.REQUIRED_ALIGNMENT, region.owner(), 8 * bytes)));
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
          "`%s` must be aligned to %d bytes, but an assignment puts it at an odd place in %s";
      reporter.report(
          site.diagnostic(
                  Code.MAY_BE_MISALIGNED,
                  place.span(),
                  message.formatted(place.variable(), bytes, view.region()))
              .cure("an assignment between arrays moves nothing; `#copy` moves the bytes"));
    }
  }

  private static Diagnostic misaligned(Place.Named place, int bytes, Site site, String obstacle) {
    return site.diagnostic(
        Code.MISALIGNED,
        place.span(),
        "`%s` must be aligned to %d bytes here, but %s"
            .formatted(place.variable(), bytes, obstacle));
  }

  private Optional<Integer> declared(Region parameter) {
    return function
        .site()
        .annotations()
        .requiredAlignment(parameter.owner().name())
        .map(bits -> bits / 8);
  }
}
