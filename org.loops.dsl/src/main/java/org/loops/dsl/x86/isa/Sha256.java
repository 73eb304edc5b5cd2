package org.loops.dsl.x86.isa;

import java.util.List;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** The steps of FIPS 180-4, in the lane order of the SHA extension. */
final class Sha256 {
  private Sha256() {}

  /** The inputs hold C D G H, then A B E F, from the top lane down; the result is A B E F. */
  static Outputs twoRounds(Arguments x) {
    Term[] state = new Term[8];
    for (int at = 0; at < state.length; at++) {
      state[at] = x.lane(1 - at / 2 % 2, 32, 3 - at / 4 * 2 - at % 2);
    }
    Term[] after = round(round(state, x.lane(2, 32, 0)), x.lane(2, 32, 1));
    return Outputs.of(Term.concat(List.of(after[5], after[4], after[1], after[0])));
  }

  private static Term[] round(Term[] state, Term scheduled) {
    Term a = state[0];
    Term b = state[1];
    Term c = state[2];
    Term e = state[4];
    Term choice = e.and(state[5]).xor(e.not().and(state[6]));
    Term majority = a.and(b).xor(a.and(c)).xor(b.and(c));
    Term first = state[7].add(sigma(e, 6, 11, Op.ROTATE_RIGHT, 25)).add(choice).add(scheduled);
    Term second = sigma(a, 2, 13, Op.ROTATE_RIGHT, 22).add(majority);
    return new Term[] {first.add(second), a, b, c, state[3].add(first), e, state[5], state[6]};
  }

  static Outputs beginSchedule(Arguments x) {
    return x.vector(
        32,
        i -> {
          Term next = i == 3 ? x.lane(1, 32, 0) : x.lane(0, 32, i + 1);
          return x.lane(0, 32, i).add(sigma(next, 7, 18, Op.SHIFT_RIGHT, 3));
        });
  }

  static Outputs finishSchedule(Arguments x) {
    return x.vector(32, i -> finished(x, i));
  }

  private static Term finished(Arguments x, int lane) {
    Term earlier = lane < 2 ? x.lane(1, 32, lane + 2) : finished(x, lane - 2);
    return x.lane(0, 32, lane).add(sigma(earlier, 17, 19, Op.SHIFT_RIGHT, 10));
  }

  private static Term sigma(Term word, int first, int second, Op last, int third) {
    return word.apply(Op.ROTATE_RIGHT, Term.constant(first, 8))
        .xor(word.apply(Op.ROTATE_RIGHT, Term.constant(second, 8)))
        .xor(word.apply(last, Term.constant(third, 8)));
  }
}
