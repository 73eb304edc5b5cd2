package org.loops.dsl.tests.vector;

import java.util.List;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Dice;

/**
 * A loop that could read more than it does, since it or a part of its condition stops early. Its
 * buffers span up to three pages, and end with the last word that the plain loop reads.
 */
final class RandomEarlyStop implements RandomLoop {
  private static final int ARRAY_BYTES = 600;
  private static final int MOST_BYTES = 9000;

  /** A word counts unless it is zero. {@code NEXT} is that of the next iteration. */
  private enum Form {
    ALONE("A != 0"),
    BOTH("A != B"),
    EITHER("A != 0 || B != 0"),
    AND_NEXT("A != 0 && NEXT != 0"),
    AND_PREVIOUS("A != 0 && PREVIOUS != 0"),
    LIST("for any word in (A, NEXT): (word != 0)");

    private final String condition;

    Form(String condition) {
      this.condition = condition;
    }
  }

  private final Dice dice;
  private final Form form;
  private final boolean isArray;
  private final int bytes;

  /** What an iteration adds to the counter. */
  private final int step;

  /** What an iteration adds to the addresses of {@code a} and {@code b}. */
  private final List<Integer> strides;

  private final boolean isSearch;
  private final String quantifier;
  private final String text;

  RandomEarlyStop(Dice dice) {
    this.dice = dice;
    form = dice.among(Form.class);
    isArray = dice.oneIn(4);
    bytes = dice.oneOf(1, 1, 2, 4, 8);
    step = dice.oneIn(3) ? -1 : 1;
    strides = List.of(stride(), stride());
    isSearch = !(form == Form.LIST || form == Form.AND_NEXT) || dice.toss();
    quantifier =
        dice.oneOf("any", "none", "all", form == Form.ALONE || form == Form.BOTH ? "3" : "any");
    text = function();
  }

  private int stride() {
    return (dice.oneIn(4) ? -1 : 1) * (bytes + dice.oneOf(0, 0, 0, 1, 3, bytes));
  }

  private String word(String buffer, int offset) {
    return (isArray ? "%s.[:u%d (uint)%1$s_at + (%d)]" : "[:u%2$d %1$s + %1$s_at + (%3$d)]")
        .formatted(buffer, 8 * bytes, offset);
  }

  private String function() {
    String condition =
        form.condition
            .replace("A", word("a", 0))
            .replace("B", word("b", 0))
            .replace("NEXT", word("a", strides.get(0)))
            .replace("PREVIOUS", word("a", -strides.get(0)));
    String domain =
        "i in %s(0..%s)".formatted(step < 0 ? "reversed " : "", dice.oneOf("<n", "n - 1"));
    String statements =
        "a_at = i * %d;  a_at += a_from;  b_at = i * %d;  b_at += b_from;%s"
            .formatted(
                step * strides.get(0), step * strides.get(1), dice.oneIn(4) ? "  r += i;" : "");
    String loop =
        isSearch
            ? "if %s(for %s %s: { %s } (%s(%s))) { r += i;  r *= 3; }"
                .formatted(
                    quantifier.equals("none") || quantifier.equals("all") ? "!" : "",
                    quantifier,
                    domain,
                    statements,
                    quantifier.equals("all") ? "!" : "",
                    condition)
            : "for %s { %s  hit = %s && for any once in (0, 1): (once == 1);  r += hit; }"
                .formatted(domain, statements, condition);
    return """
        export fn NAME(%s a b, reg u64 a_from b_from n) -> reg u64 {
          reg u64 i a_at b_at hit once;
          reg u%d word;
          reg u64 r = 1;
          VECTOR %s
          return r;
        }
        """
        .formatted(isArray ? "reg ptr u8[%d]".formatted(ARRAY_BYTES) : "reg u64", 8 * bytes, loop);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public List<Argument> arguments() {
    int longest = Math.max(Math.abs(strides.get(0)), Math.abs(strides.get(1)));
    int iterations = dice.between(4, (isArray || dice.toss() ? ARRAY_BYTES : MOST_BYTES) / longest);
    boolean ends = form == Form.LIST || (isSearch && !dice.oneIn(4));
    int bound = iterations + (ends && isSearch ? dice.oneOf(0, 1, 40, 100_000) : 0);
    Buffer a = new Buffer(strides.get(0), iterations);
    Buffer b =
        new Buffer(strides.get(1), ends && form == Form.EITHER ? iterations - 1 : iterations);
    if (ends) {
      a.mark(iterations - 1);
    }
    if (quantifier.equals("3") || form == Form.AND_NEXT || form == Form.AND_PREVIOUS) {
      a.mark(dice.between(1, iterations - 3));
      if (ends) {
        a.mark(iterations - 2);
      }
    }
    return List.of(
        Argument.of(a.cells),
        Argument.of(b.cells),
        Argument.of(a.offsetOfZero(bound)),
        Argument.of(b.offsetOfZero(bound)),
        Argument.of(bound));
  }

  /** Zeros for so many iterations, of which the last touches an end. */
  private final class Buffer {
    private final int stride;
    private final byte[] cells;
    private final int first;

    Buffer(int stride, int iterations) {
      int travel = Math.abs(stride) * (iterations - 1);
      this.stride = stride;
      this.cells = new byte[isArray ? ARRAY_BYTES : travel + bytes];
      this.first = stride > 0 ? cells.length - bytes - travel : travel;
    }

    void mark(int iteration) {
      cells[first + iteration * stride + dice.below(bytes)] = 1;
    }

    /** Where the word lies, or would lie, for which the counter is 0. */
    int offsetOfZero(int bound) {
      return first + (step < 0 ? (bound - 1) * stride : 0);
    }
  }
}
