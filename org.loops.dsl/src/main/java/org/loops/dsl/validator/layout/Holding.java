package org.loops.dsl.validator.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;

/**
 * Where a variable's value is in memory: all over its extent, except in the stale bytes, which were
 * written through another name.
 *
 * @param untouched whether the variable is new, and nothing has read, written or pointed to it.
 *     Whatever its bytes hold by then can be its junk, so none is stale
 */
record Holding(Extent extent, List<Extent> stale, boolean untouched) {
  static Holding of(Extent extent) {
    return new Holding(extent, List.of(), false);
  }

  /** Of a variable that is known to be there, but not to have its value there. */
  static Holding lost(Extent extent) {
    return new Holding(extent, List.of(extent), false);
  }

  Holding part(Extent part) {
    return new Holding(part, stale.stream().filter(part::mayOverlap).toList(), false);
  }

  Holding spoilt(Extent written) {
    if (untouched
        || !extent.mayOverlap(written)
        || stale.stream().anyMatch(each -> written.isWithin(each) || extent.isWithin(each))) {
      return this;
    }
    List<Extent> more = new ArrayList<>(stale);
    Optional<Extent> longer =
        more.isEmpty() ? Optional.empty() : more.get(more.size() - 1).joined(written);
    longer.ifPresentOrElse(each -> more.set(more.size() - 1, each), () -> more.add(written));
    return new Holding(extent, more, false);
  }

  Holding mended(Extent written) {
    List<Extent> rest =
        extent.isWithin(written)
            ? List.of()
            : stale.stream()
                .flatMap(each -> each.without(written).stream())
                .filter(extent::mayOverlap)
                .toList();
    return new Holding(extent, rest, false);
  }

  /**
   * What holds on either of two paths, if it is in one place on both. See {@link Sharing#repeat}.
   */
  Optional<Holding> joined(Holding other, Predicate<Term> lasts) {
    if (equals(other)) {
      return Optional.of(this);
    }
    if (!extent.coincides(other.extent)
        || !extent.outwards().stream().allMatch(other.extent::isWithin)) {
      return Optional.empty();
    }
    Holding both = untouched && !other.untouched ? of(extent) : this;
    for (Extent bytes : other.stale) {
      both =
          both.spoilt(
              bytes
                  .first(
                      each -> each.outwards().stream().allMatch(outer -> lasts.test(outer.start())))
                  .orElseThrow());
    }
    return Optional.of(both);
  }
}
