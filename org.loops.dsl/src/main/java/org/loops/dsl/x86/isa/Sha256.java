package org.loops.dsl.x86.isa;

import static java.lang.Integer.rotateRight;

/** The steps of FIPS 180-4, in the lane order of the SHA extension. */
final class Sha256 {
  private Sha256() {}

  /** The inputs hold C D G H, then A B E F, from the top lane down; the result is A B E F. */
  static Outcome twoRounds(Arguments x) {
    int[] state = {
      word(x, 1, 3),
      word(x, 1, 2),
      word(x, 0, 3),
      word(x, 0, 2),
      word(x, 1, 1),
      word(x, 1, 0),
      word(x, 0, 1),
      word(x, 0, 0)
    };
    int[] after = round(round(state, word(x, 2, 0)), word(x, 2, 1));
    int[] lanes = {after[5], after[4], after[1], after[0]};
    return x.vector(32, i -> lanes[i]);
  }

  private static int[] round(int[] state, int scheduled) {
    int a = state[0];
    int b = state[1];
    int c = state[2];
    int e = state[4];
    int choice = (e & state[5]) ^ (~e & state[6]);
    int majority = (a & b) ^ (a & c) ^ (b & c);
    int first =
        state[7]
            + (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25))
            + choice
            + scheduled;
    int second = (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + majority;
    return new int[] {first + second, a, b, c, state[3] + first, e, state[5], state[6]};
  }

  static Outcome beginSchedule(Arguments x) {
    return x.vector(
        32,
        i -> {
          int next = i == 3 ? word(x, 1, 0) : word(x, 0, i + 1);
          return x.lane(0, 32, i) + (rotateRight(next, 7) ^ rotateRight(next, 18) ^ (next >>> 3));
        });
  }

  static Outcome finishSchedule(Arguments x) {
    return x.vector(32, i -> finished(x, i));
  }

  private static int finished(Arguments x, int lane) {
    int earlier = lane < 2 ? word(x, 1, lane + 2) : finished(x, lane - 2);
    return word(x, 0, lane)
        + (rotateRight(earlier, 17) ^ rotateRight(earlier, 19) ^ (earlier >>> 10));
  }

  private static int word(Arguments x, int input, int lane) {
    return (int) x.lane(input, 32, lane);
  }
}
