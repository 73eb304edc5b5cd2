package org.loops.dsl.term;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules of an ordinary pool. Each gives a smaller term, or puts operands in order. */
public enum Simplification implements TermPool.Rule {
  /** {@code x & 0} is 0, and a byte is less than 300. */
  KNOWN_VALUE,
  /** {@code 1 + x} is {@code x + 1}, and of two other operands the older comes first. */
  OPERAND_ORDER,
  /** {@code x + 0}, {@code x * 1} and {@code x & -1} are {@code x}. So is a byte {@code & 255}. */
  NEUTRAL_OPERAND,
  /** {@code x & x} is {@code x}, and {@code x < x} is false. */
  EQUAL_OPERANDS,
  /** {@code (x + y) - x} and {@code (x ^ y) ^ x} are {@code y}, and {@code !!x} is {@code x}. */
  CANCELLATION,
  /** {@code c ? x : x} is {@code x}, and {@code !c ? x : y} is {@code c ? y : x}. */
  CHOICE,
  /** An extract of an extract, an extension or a concatenation reaches through it. */
  EXTRACT_OF_PARTS,
  /** A concatenation is flat, and joins neighbours that were cut from one word. */
  ADJACENT_PARTS,
  /** Two extensions are one. */
  DOUBLE_EXTENSION;

  /** How deep {@link #CANCELLATION} looks, so that a long sum takes no quadratic time. */
  private static final int DEPTH = 4;

  @Override
  public Optional<Term> apply(Term term) {
    Op op = term.op();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    return switch (this) {
      case KNOWN_VALUE -> knownValue(term);
      case OPERAND_ORDER ->
          op.isCommutative() && !right.isConstant() && (left.isConstant() || left.id() > right.id())
              ? Optional.of(right.apply(op, left))
              : Optional.empty();
      case NEUTRAL_OPERAND ->
          right.isConstant() && isNeutral(op, left, right) ? Optional.of(left) : Optional.empty();
      case EQUAL_OPERANDS -> left.equals(right) ? onEqualOperands(op, left) : Optional.empty();
      case CANCELLATION -> cancelled(term);
      case CHOICE -> op == Op.SELECT ? choice(left, term.operand(1), right) : Optional.empty();
      case EXTRACT_OF_PARTS ->
          op == Op.EXTRACT ? extract(left, term.low(), term.bits()) : Optional.empty();
      case ADJACENT_PARTS -> op == Op.CONCAT ? joined(term.operands()) : Optional.empty();
      case DOUBLE_EXTENSION ->
          (op == Op.SIGN_EXTEND && left.op() == op)
                  || ((op == Op.SIGN_EXTEND || op == Op.ZERO_EXTEND) && left.op() == Op.ZERO_EXTEND)
              ? Optional.of(left.operand(0).resize(term.bits(), left.op().isSigned()))
              : Optional.empty();
    };
  }

  private static Optional<Term> knownValue(Term term) {
    KnownBits known = term.known();
    if (known.zeros().bitCount() + known.ones().bitCount() == term.bits()) {
      return Optional.of(Term.constant(known.ones(), term.bits()));
    }
    return term.range().min().equals(term.range().max())
        ? Optional.of(Term.constant(term.range().min(), term.bits()))
        : Optional.empty();
  }

  private static boolean isNeutral(Op op, Term left, Term right) {
    return switch (op) {
      case ADD, SUBTRACT, OR, XOR -> right.is(0);
      case MULTIPLY, DIVIDE -> right.is(1);
      case AND -> right.value().or(left.known().zeros()).bitCount() == left.bits();
      default -> op.isShift() && right.is(0);
    };
  }

  private static Optional<Term> onEqualOperands(Op op, Term operand) {
    return switch (op) {
      case AND, OR -> Optional.of(operand);
      case EQUAL, LESS, SIGNED_LESS -> Optional.of(Term.truth(op == Op.EQUAL));
      default -> Optional.empty();
    };
  }

  /** Counts each summand, and sees whether at most one is left. */
  private static Optional<Term> cancelled(Term term) {
    Op op = term.op();
    if (op != Op.ADD && op != Op.SUBTRACT && op != Op.NOT && op != Op.XOR) {
      return Optional.empty();
    }
    Map<Term, Integer> counts = new HashMap<>();
    count(term, op == Op.XOR, 1, DEPTH, counts);
    Term constant = Term.constant(BigInteger.ZERO, term.bits());
    List<Term> rest = new ArrayList<>();
    for (Map.Entry<Term, Integer> summand : counts.entrySet()) {
      int times = op == Op.XOR ? summand.getValue() % 2 : summand.getValue();
      if (summand.getKey().isConstant()) {
        Term part = summand.getKey().multiply(Term.constant(times, term.bits()));
        constant = op == Op.XOR ? constant.xor(part) : constant.add(part);
      } else if (times == 1) {
        rest.add(summand.getKey());
      } else if (times != 0) {
        return Optional.empty();
      }
    }
    if (rest.isEmpty()) {
      return Optional.of(constant);
    }
    return rest.size() == 1 && constant.is(0) ? Optional.of(rest.get(0)) : Optional.empty();
  }

  private static void count(
      Term term, boolean byXor, int sign, int depth, Map<Term, Integer> counts) {
    Op op = term.op();
    if (depth > 0 && op == Op.NOT) {
      counts.merge(Term.constant(-1, term.bits()), sign, Integer::sum);
      count(term.operand(0), byXor, byXor ? sign : -sign, depth - 1, counts);
    } else if (depth > 0 && (byXor ? op == Op.XOR : op == Op.ADD || op == Op.SUBTRACT)) {
      count(term.operand(0), byXor, sign, depth - 1, counts);
      count(term.operand(1), byXor, op == Op.SUBTRACT ? -sign : sign, depth - 1, counts);
    } else {
      counts.merge(term, sign, Integer::sum);
    }
  }

  private static Optional<Term> choice(Term condition, Term first, Term second) {
    if (first.equals(second)) {
      return Optional.of(first);
    }
    return condition.op() == Op.NOT
        ? Optional.of(condition.operand(0).select(second, first))
        : Optional.empty();
  }

  private static Optional<Term> extract(Term word, int low, int bits) {
    if (word.op() == Op.EXTRACT) {
      return Optional.of(word.operand(0).extract(word.low() + low, bits));
    }
    if (word.op() == Op.CONCAT) {
      List<Term> pieces = new ArrayList<>();
      int start = 0;
      for (Term part : word.operands()) {
        int from = Math.max(low - start, 0);
        int to = Math.min(low + bits - start, part.bits());
        if (from < to) {
          pieces.add(part.extract(from, to - from));
        }
        start += part.bits();
      }
      return Optional.of(Term.concat(pieces));
    }
    if ((word.op() == Op.ZERO_EXTEND || word.op() == Op.SIGN_EXTEND)
        && low < word.operand(0).bits()) {
      Term narrow = word.operand(0);
      Term kept = narrow.extract(low, Math.min(bits, narrow.bits() - low));
      return Optional.of(kept.resize(bits, word.op().isSigned()));
    }
    return Optional.empty();
  }

  private static Optional<Term> joined(List<Term> parts) {
    List<Term> joined = new ArrayList<>();
    for (Term outer : parts) {
      for (Term part : outer.op() == Op.CONCAT ? outer.operands() : List.of(outer)) {
        int last = joined.size() - 1;
        Optional<Term> both = last < 0 ? Optional.empty() : joined(joined.get(last), part);
        both.ifPresentOrElse(each -> joined.set(last, each), () -> joined.add(part));
      }
    }
    return joined.equals(parts) ? Optional.empty() : Optional.of(Term.concat(joined));
  }

  private static Optional<Term> joined(Term low, Term high) {
    if (low.isConstant() && high.isConstant()) {
      return Optional.of(Term.concat(List.of(low, high)));
    }
    return low.op() == Op.EXTRACT
            && high.op() == Op.EXTRACT
            && low.operands().equals(high.operands())
            && low.low() + low.bits() == high.low()
        ? Optional.of(low.operand(0).extract(low.low(), low.bits() + high.bits()))
        : Optional.empty();
  }
}
