package org.loops.dsl.frontend.operations;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Assignment;

/**
 * The left side of an assignment: its places, and the flags that {@code ?{...}} names. Results that
 * have no place are the first ones, and are dropped.
 */
public record Targets(List<Place> places, Optional<AnnotationList> flags) {
  public static final Targets NONE = new Targets(List.of(), Optional.empty());

  /** One place for each result. {@code source} is what messages call the right side, as "`f`". */
  public List<Place> receiving(List<Type> results, String source, Site site, Context context) {
    int dropped = results.size() - places.size();
    if (dropped < 0) {
      String has = Wording.count(places.size(), "place");
      String message = "%s, but the left side has %s".formatted(gives(source, results), has);
      throw site.refusal(Code.WRONG_COUNT, message);
    }
    if (dropped > 0) {
      context.transcriber.liberty(site.span());
    }
    if (!results.subList(0, dropped).stream().allMatch(Type.Bool.class::isInstance)) {
      String which =
          places.isEmpty()
              ? "nothing receives " + (dropped == 1 ? "it" : "them")
              : "only the last "
                  + (places.size() == 1 ? "is" : places.size() + " are")
                  + " received";

      context.report(
          site.diagnostic(Code.RESULT_DROPPED, gives(source, results) + ", and " + which)
              .cure("write `_` for each result that is not needed"));
    }
    List<Place> matched = new ArrayList<>(results.size());
    for (int at = 0; at < results.size(); at++) {
      Type result = results.get(at);
      Place place =
          at < dropped ? new Place.Discard(result, site.span()) : places.get(at - dropped);
      if (place instanceof Place.Discard) {
        matched.add(new Place.Discard(result, place.span()));
      } else if (Conversions.fits(result, place.type())) {
        matched.add(place);
      } else {
        String message =
            "%s is `%s`, but the result of %s for it is `%s`"
                .formatted(Typed.of(place).subject(), place.type(), source, result);
        throw new Refusal(Code.TYPE_MISMATCH, place.span(), message)
            .cure("receive it in a variable of type `%s`".formatted(result));
      }
    }
    return List.copyOf(matched);
  }

  private static String gives(String source, List<Type> results) {
    return source + " gives " + Wording.count(results.size(), "result");
  }

  /** For a right side that sets no flags by name. An empty {@code ?{}} is harmless. */
  public Targets withoutFlags(Context context) {
    if (flags.isPresent() && !flags.get().getEntries().isEmpty()) {
      throw context.refusal(
          Code.TYPE_MISMATCH, flags.get(), "only an intrinsic gives flags by name");
    }
    return this;
  }

  /** Whether it has neither an operator nor a condition. */
  public static boolean isPlain(Assignment step) {
    return step.getOperator() == null && step.getCondition() == null;
  }
}
