package org.loops.dsl.validator.product;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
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
 * @param skipped what the target makes of a mask, as the number of iterations before the first hit
 */
public record Hits(
    Function<Path, Term> mask,
    int lanes,
    int width,
    boolean descends,
    BiFunction<Path, Term, Term> skipped) {
  /** For each iteration, the condition that its lane is clear. */
  List<Term> misses(Path target) {
    Term word = mask.apply(target.detached());
    List<Term> misses = new ArrayList<>();
    for (int lane = 0; lane < lanes; lane++) {
      misses.add(word.lane(width, lane).equalTo(0));
    }
    return descends ? Lists.reverse(misses) : misses;
  }

  Term isClear(Path target) {
    Term word = mask.apply(target.detached());
    // This is the target's own test, where a hit clears its bits.
    return word.op() == Op.XOR ? word.operand(0).equalTo(word.operand(1)) : word.equalTo(0);
  }

  /** The condition that each lane has all of its bits or none, and that there are no others. */
  Term isRegular(Path target) {
    Term word = mask.apply(target.detached());
    Term spread = Term.ofLanes(lanes, lane -> word.bit(lane * width).resize(width, true));
    return word.equalTo(spread.resize(word.bits(), false));
  }

  /**
   * The number of misses before the first hit of a regular mask that is not clear, in the target's
   * own terms. It tries each place of that hit, with anything after it.
   */
  Optional<Term> count(Logic logic, Path target, boolean trusts) {
    Term word = mask.apply(target.detached());
    Term any = logic.variable("mask", word.bits());
    Term count = skipped.apply(target.detached(), any).resize(Long.SIZE, false);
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
