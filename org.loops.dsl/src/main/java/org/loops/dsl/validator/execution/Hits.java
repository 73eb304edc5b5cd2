package org.loops.dsl.validator.execution;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * The word in which a search has marked the hits of a block. Its parts are hints, and its methods
 * are trusted.
 *
 * @param lanes one for each iteration, from the bottom or, if it {@code descends}, from the top
 * @param width of a lane
 * @param measure what the target makes of a mask: the number of hits, or of misses before the first
 */
public record Hits(
    Function<Path, Term> mask,
    int lanes,
    int width,
    boolean descends,
    BiFunction<Path, Term, Term> measure) {
  /** For each iteration, the condition that its lane is clear. */
  public List<Term> misses(Path target) {
    Term word = mask.apply(target.detached());
    List<Term> misses = new ArrayList<>();
    for (int lane = 0; lane < lanes; lane++) {
      misses.add(word.lane(width, lane).equalTo(0));
    }
    return descends ? Lists.reverse(misses) : misses;
  }

  public Term isClear(Path target) {
    Term word = mask.apply(target.detached());
    // This is the target's own test, where a hit clears its bits.
    return word.op() == Op.XOR ? word.operand(0).equalTo(word.operand(1)) : word.equalTo(0);
  }

  /** Conditions that a lane has only some of its bits, or that the word has others. */
  public List<Term> irregularities(Logic logic, Path target) {
    Term word = logic.prover().inLanes(mask.apply(target.detached()));
    List<Term> all =
        new ArrayList<>(
            List.of(
                word.shiftRight(Term.constant((long) lanes * width, Integer.SIZE), false)
                    .equalTo(0)
                    .not()));
    for (int lane = 0; lane < lanes; lane++) {
      all.add(word.lane(width, lane).equalTo(word.bit(lane * width).resize(width, true)).not());
    }
    return all;
  }

  private Term spread(IntFunction<Term> isHit, int bits) {
    return Term.ofLanes(lanes, lane -> isHit.apply(lane).resize(width, true)).resize(bits, false);
  }

  /** The number of hits of a regular mask, in the target's own terms. */
  public Optional<Term> total(Logic logic, Path target, boolean trusts) {
    Term word = mask.apply(target.detached());
    Term any = logic.variable("mask", word.bits());
    Term count = measure.apply(target.detached(), any).resize(Long.SIZE, false);
    Function<Term, Term> of = value -> count.substitute(each -> each.equals(any) ? value : each);
    List<Term> hits = IntStream.range(0, lanes).mapToObj(lane -> logic.variable("hit", 1)).toList();
    Term sum =
        hits.stream().map(each -> each.resize(Long.SIZE, false)).reduce(Term::add).orElseThrow();
    return trusts || logic.prover().isValid(of.apply(spread(hits::get, word.bits())).equalTo(sum))
        ? Optional.of(of.apply(word))
        : Optional.empty();
  }

  /**
   * The number of misses before the first hit of a regular mask that is not clear, in the target's
   * own terms. It tries each place of that hit, with anything after it.
   */
  public Optional<Term> count(Logic logic, Path target, boolean trusts) {
    Term word = mask.apply(target.detached());
    Term any = logic.variable("mask", word.bits());
    Term count = measure.apply(target.detached(), any).resize(Long.SIZE, false);
    Function<Term, Term> of = value -> count.substitute(each -> each.equals(any) ? value : each);
    for (int first = 0; first < lanes && !trusts; first++) {
      int hit = first;
      Term form =
          Term.ofLanes(
              lanes,
              lane -> {
                int at = descends ? lanes - 1 - lane : lane;
                return at > hit ? any.lane(width, lane) : Term.constant(at < hit ? 0 : -1, width);
              });
      Term found = of.apply(form.resize(word.bits(), false));
      Term wanted = Term.constant(hit, count.bits());
      if (!logic.prover().provesSame(Guard.ALWAYS, found, wanted, 0, Effort.FULL)) {
        return Optional.empty();
      }
    }
    return Optional.of(of.apply(word));
  }
}
