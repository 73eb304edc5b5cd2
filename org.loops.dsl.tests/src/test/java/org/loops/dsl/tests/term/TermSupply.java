package org.loops.dsl.tests.term;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/** Builds many narrow terms, for tests that compare with all values of their variables. */
public final class TermSupply {
  private static final List<Op> UNARY =
      List.of(Op.NOT, Op.COUNT_ONES, Op.COUNT_LEADING_ZEROS, Op.COUNT_TRAILING_ZEROS);
  private static final List<Op> BINARY =
      List.of(
          Op.AND,
          Op.OR,
          Op.XOR,
          Op.ADD,
          Op.SUBTRACT,
          Op.MULTIPLY,
          Op.DIVIDE,
          Op.REMAINDER,
          Op.SIGNED_DIVIDE,
          Op.SIGNED_REMAINDER,
          Op.SHIFT_LEFT,
          Op.SHIFT_RIGHT,
          Op.SIGNED_SHIFT_RIGHT,
          Op.ROTATE_LEFT,
          Op.ROTATE_RIGHT,
          Op.EQUAL,
          Op.LESS,
          Op.SIGNED_LESS,
          Op.GATHER_BITS,
          Op.SCATTER_BITS);

  private TermSupply() {}

  /** Builds each term of two operations on these variables and all constants of their width. */
  public static void ofTwoOperations(List<Term> variables) {
    int bits = variables.get(0).bits();
    List<Term> leaves = new ArrayList<>(variables);
    IntStream.range(0, 1 << bits).forEach(value -> leaves.add(Term.constant(value, bits)));
    Set<Term> first = new LinkedHashSet<>();
    leaves.forEach(left -> leaves.forEach(right -> first.addAll(operations(left, right))));
    for (Term inner : first) {
      for (Term leaf : leaves) {
        operations(inner, leaf.resize(inner.bits(), false));
        operations(leaf.resize(inner.bits(), false), inner);
      }
    }
  }

  /** The variables, and so many wanted terms that are each built on earlier ones. */
  public static List<Term> random(
      List<Term> variables, int count, Random random, Predicate<Term> isWanted) {
    List<Term> terms = new ArrayList<>(variables);
    while (terms.size() < variables.size() + count) {
      Term left = terms.get(random.nextInt(terms.size()));
      Term right =
          random.nextInt(3) == 0
              ? Term.constant(random.nextInt(), left.bits())
              : terms.get(random.nextInt(terms.size())).resize(left.bits(), random.nextBoolean());
      List<Term> made = operations(left, right);
      made.removeIf(term -> term.isConstant() || term.bits() > 8 || !isWanted.test(term));
      terms.add(made.get(random.nextInt(made.size())));
    }
    return terms;
  }

  /** A comparison of two of the terms, or of one with a constant, or its opposite. */
  public static Term condition(List<Term> terms, Random random) {
    Term left = terms.get(terms.size() - 1 - random.nextInt(terms.size() / 2));
    Term right =
        random.nextBoolean()
            ? Term.constant(random.nextInt(), left.bits())
            : terms.get(random.nextInt(terms.size())).resize(left.bits(), random.nextBoolean());
    Term holds =
        left.apply(List.of(Op.EQUAL, Op.LESS, Op.SIGNED_LESS).get(random.nextInt(3)), right);
    return random.nextBoolean() ? holds : holds.not();
  }

  /** Each operation on two words of one width. */
  public static List<Term> operations(Term left, Term right) {
    List<Term> terms = new ArrayList<>();
    UNARY.forEach(op -> terms.add(left.apply(op)));
    BINARY.forEach(op -> terms.add(left.apply(op, right)));
    terms.addAll(List.of(left.min(right, false), left.max(right, true)));
    terms.add(left.bit(0).select(left, right));
    terms.add(left.bit(0).select(right, right));
    terms.add(left.resize(left.bits() + 1, false));
    terms.add(left.resize(left.bits() + 2, true));
    terms.add(Term.concat(List.of(left, right)));
    for (int low = 1; low < left.bits(); low++) {
      Term high = left.extract(low, left.bits() - low);
      terms.addAll(List.of(high, left.extract(0, low)));
      terms.add(Term.concat(List.of(right.extract(0, low), high)));
      terms.add(Term.concat(List.of(left.extract(0, low), high)));
    }
    return terms;
  }
}
