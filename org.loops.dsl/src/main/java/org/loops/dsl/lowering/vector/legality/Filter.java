package org.loops.dsl.lowering.vector.legality;

import static org.loops.dsl.ir.Values.apply;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * An array that the iterations append to, as in {@code if x < q && n < 256 { r[n] = x; n += 1; }}.
 * Nothing else in the loop uses the array or the count.
 *
 * @param cell what each append stores
 * @param limits all hold for the count wherever it appends
 * @param appends those of one iteration, in their order
 * @param declassifies whether the loop declassifies values, and does so in every iteration
 */
public record Filter(
    Variable array,
    Place.Named count,
    Type.Word cell,
    Set<Limit> limits,
    List<Append> appends,
    boolean declassifies) {

  /** The value goes to the end of the array if the condition holds, and the limits allow it. */
  public record Append(Node condition, Node value, Site site) {}

  /** The count is less than the bound, at most the bound, or not equal to it. */
  public record Limit(BinaryOp op, Node bound, boolean signed) {}

  /** How many cells the array has. */
  public int capacity() {
    return stream().arrayBytes() / cell.bytes();
  }

  public AccessStream stream() {
    return new AccessStream(Optional.of(array), Sum.constant(0), 0);
  }

  /**
   * Adds code for the least count at which a safe loop appends no more, if it now has that many. It
   * is at most the capacity.
   */
  public Expr end(Expr now, CodeBuffer out) {
    Expr end = out.constant(capacity());
    for (Limit limit : limits) {
      Expr own = limit.bound().isConstant() ? constant(limit, out) : computed(limit, out);
      if (limit.op() == BinaryOp.NOT_EQUAL) {
        own = out.chosen("limit", apply(BinaryOp.LESS, own, now), end, own);
      }
      end = out.least("limit", own, end);
    }
    return end;
  }

  private Expr constant(Limit limit, CodeBuffer out) {
    BigInteger bound = limit.bound().term.value(limit.signed());
    bound = limit.op() == BinaryOp.LESS_OR_EQUAL ? bound.add(BigInteger.ONE) : bound;
    return out.constant(bound.max(BigInteger.ZERO).min(BigInteger.valueOf(capacity())).longValue());
  }

  private Expr computed(Limit limit, CodeBuffer out) {
    Expr given = new ScalarCode(out).expr(limit.bound());
    Expr bound =
        out.hold(
            "limit",
            given.type().equals(out.word)
                ? given
                : new Expr.Convert(given, out.word, limit.signed()));
    Expr end = bound;
    if (limit.op() == BinaryOp.LESS_OR_EQUAL) {
      Place.Var next = out.hold("limit", out.least("limit", bound, out.constant(capacity())));
      out.advance(next, 1);
      end = next;
    }
    Expr isNegative = new Expr.Binary(BinaryOp.LESS, bound, out.constant(0), out.word, true, 1);
    return limit.signed() ? out.chosen("limit", isNegative, out.constant(0), end) : end;
  }
}
