package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * What a vector search may read beyond what its source does: bytes that later iterations would
 * read, in pages that the source is sure to read from. Trusted.
 */
record Pages(Logic logic) {
  /** No processor with vectors protects memory in smaller pieces. */
  private static final int PAGE = 4096;

  /** The bytes from one address to another, which lies at most a page above it. */
  private record Span(Term low, long length) {
    Term high() {
      return low.add(length - 1);
    }
  }

  /**
   * Whether the sure accesses vouch for the pages of this one. It first asks for all of the stream
   * that could be read, since that answer serves a whole block.
   */
  boolean hold(Access access, Guard where, List<Access> possible, List<Access> sure) {
    Span own = new Span(access.address(), access.bytes());
    List<Span> read = new ArrayList<>();
    List<Access> certain = sure.stream().filter(each -> where.implies(each.guard())).toList();
    ToIntFunction<Access> unlikeness =
        each -> logic.sum(own.low().subtract(each.address())).factors().size();
    int least = certain.stream().mapToInt(unlikeness).min().orElse(0);
    certain.stream()
        .filter(each -> unlikeness.applyAsInt(each) == least)
        .map(each -> widened(new Span(each.address(), each.bytes()), certain))
        .distinct()
        .forEach(read::add);
    return own.length() <= PAGE
        && Stream.of(widened(own, possible), own)
            .anyMatch(wanted -> read.stream().anyMatch(known -> isInPages(wanted, known, where)));
  }

  /** It takes in each access at a constant distance, as long as it spans no more than a page. */
  private Span widened(Span span, List<Access> others) {
    long low = 0;
    long end = span.length();
    for (Access other : others) {
      long from = logic.distance(other.address(), span.low()).orElse(PAGE);
      if (from > -PAGE
          && from < PAGE
          && Math.max(end, from + other.bytes()) - Math.min(low, from) <= PAGE) {
        low = Math.min(low, from);
        end = Math.max(end, from + other.bytes());
      }
    }
    return new Span(span.low().add(low), end - low);
  }

  /** Both ends of the known span are read, so it has no page in between. */
  private boolean isInPages(Span wanted, Span known, Guard where) {
    Term before = known.low().and(PAGE - 1L);
    Term after = Term.constant(PAGE - 1L, before.bits()).subtract(known.high().and(PAGE - 1L));
    Term last = before.add(known.length() - 1).add(after);
    return known.length() <= PAGE
        && Stream.of(wanted.low(), wanted.high())
            .map(end -> before.add(end.subtract(known.low())))
            .allMatch(
                place ->
                    isAtMost(place, last, where)
                        || isAtMost(place, Term.constant(PAGE - 1L, place.bits()), where));
  }

  private boolean isAtMost(Term place, Term last, Guard where) {
    return logic.prover().provesOfCounters(where, last.lessThan(place, false).not());
  }
}
