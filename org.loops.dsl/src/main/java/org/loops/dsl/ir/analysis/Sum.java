package org.loops.dsl.ir.analysis;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;

/** {@code constant + factor * term + ...} modulo 2^64: the form in which addresses are compared. */
public record Sum<T>(Map<T, Long> terms, long constant) {
  /** What lies deeper is one term, which keeps a very long expression linear to work on. */
  private static final int DEPTH = 12;

  public static <T> Sum<T> constant(long value) {
    return new Sum<>(Map.of(), value);
  }

  public static <T> Sum<T> term(T term) {
    return new Sum<>(Map.of(term, 1L), 0);
  }

  /** Agrees with the expression in its low {@code bits}. {@code terms} reads what is no sum. */
  public static <T> Sum<T> of(Expr expr, int bits, Function<Expr, Sum<T>> terms) {
    return of(expr, bits, terms, DEPTH);
  }

  private static <T> Sum<T> of(Expr expr, int bits, Function<Expr, Sum<T>> terms, int depth) {
    if (expr instanceof Expr.Constant known) {
      return constant(known.value().longValue());
    }
    if (depth == 0 || !keeps(expr.type(), bits)) {
      return terms.apply(expr);
    }
    if (expr instanceof Expr.Convert convert && keeps(convert.operand().type(), bits)) {
      return of(convert.operand(), bits, terms, depth - 1);
    }
    if (expr instanceof Expr.Binary node && node.lanes() == 1) {
      if (node.op() == BinaryOp.ADD || node.op() == BinaryOp.SUBTRACT) {
        Sum<T> left = of(node.left(), bits, terms, depth - 1);
        Sum<T> right = of(node.right(), bits, terms, depth - 1);
        return left.plus(node.op() == BinaryOp.ADD ? right : right.times(-1));
      }
      if (node.op() == BinaryOp.MULTIPLY && node.left() instanceof Expr.Constant factor) {
        return of(node.right(), bits, terms, depth - 1).times(factor.value().longValue());
      }
      if (node.op() == BinaryOp.MULTIPLY && node.right() instanceof Expr.Constant factor) {
        return of(node.left(), bits, terms, depth - 1).times(factor.value().longValue());
      }
      if (node.op() == BinaryOp.SHIFT_LEFT
          && node.right() instanceof Expr.Constant count
          && count.value().signum() >= 0
          && count.value().bitLength() <= 6) {
        return of(node.left(), bits, terms, depth - 1).times(1L << count.value().intValue());
      }
    }
    return terms.apply(expr);
  }

  private static boolean keeps(Type type, int bits) {
    return type instanceof Type.Int
        || (type instanceof Type.Word word && bits <= word.bits() && word.bits() <= Long.SIZE);
  }

  public Sum<T> plus(long more) {
    return new Sum<>(terms, constant + more);
  }

  public Sum<T> plus(Sum<T> other) {
    if (terms.isEmpty() || other.terms.isEmpty()) {
      return new Sum<>(terms.isEmpty() ? other.terms : terms, constant + other.constant);
    }
    Map<T, Long> both = new LinkedHashMap<>(terms);
    for (Map.Entry<T, Long> term : other.terms.entrySet()) {
      both.put(term.getKey(), both.getOrDefault(term.getKey(), 0L) + term.getValue());
      both.remove(term.getKey(), 0L);
    }
    return new Sum<>(both, constant + other.constant);
  }

  public Sum<T> times(long factor) {
    Map<T, Long> scaled = new LinkedHashMap<>();
    for (Map.Entry<T, Long> term : terms.entrySet()) {
      if (term.getValue() * factor != 0) {
        scaled.put(term.getKey(), term.getValue() * factor);
      }
    }
    return new Sum<>(scaled, constant * factor);
  }

  /** Whether the value is surely a multiple of this power of two. */
  public boolean isMultipleOf(int power) {
    long bits = constant;
    for (long factor : terms.values()) {
      bits |= factor;
    }
    return (bits & (power - 1)) == 0;
  }
}
