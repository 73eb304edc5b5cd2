package org.loops.dsl.validator.logic;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * The rules for masks, which are conditions spread over a lane or gathered into a word. They turn
 * what vector code does with masks back into the conditions and choices of a plain loop.
 */
enum Masks implements TermPool.Rule {
  /** Bits above an extended word are copies of its sign. */
  COPIES_OF_SIGN,
  /** A bitwise operation on two masks is the mask of that operation on their conditions. */
  JOINED,
  /** A mask is negative if its condition holds. */
  SIGN,
  /** Gathered conditions equal a constant if each equals its bit. */
  GATHERED;

  @Override
  public Optional<Term> apply(Term term) {
    Op op = term.op();
    Term left = term.operand(0);
    Term right = term.operand(term.operands().size() - 1);
    return switch (this) {
      case COPIES_OF_SIGN ->
          op == Op.EXTRACT && left.op() == Op.SIGN_EXTEND && term.low() >= left.operand(0).bits()
              ? Optional.of(sign(left.operand(0)).resize(term.bits(), true))
              : Optional.empty();
      case JOINED ->
          (op.isBitwise() || op == Op.NOT) && isMask(left) && isMask(right)
              ? Optional.of(joined(op, left.operand(0), right.operand(0)).resize(term.bits(), true))
              : Optional.empty();
      case SIGN ->
          op == Op.SIGNED_LESS && left.bits() == 1 && right.is(0)
              ? Optional.of(left)
              : Optional.empty();
      case GATHERED ->
          op == Op.EQUAL && left.op() == Op.CONCAT && right.isConstant()
              ? gathered(left.operands(), right)
              : Optional.empty();
    };
  }

  private static Term sign(Term word) {
    return word.bit(word.bits() - 1);
  }

  private static boolean isMask(Term word) {
    return word.op() == Op.SIGN_EXTEND && word.operand(0).bits() == 1;
  }

  private static Term joined(Op op, Term left, Term right) {
    return op == Op.NOT ? left.not() : left.apply(op, right);
  }

  private static Optional<Term> gathered(List<Term> parts, Term constant) {
    if (!parts.stream().allMatch(part -> part.bits() == 1 || part.isConstant() || isMask(part))) {
      return Optional.empty();
    }
    Term all = Term.TRUE;
    int low = 0;
    for (Term part : parts) {
      all = all.and(part.equalTo(constant.extract(low, part.bits())));
      low += part.bits();
    }
    return Optional.of(all);
  }
}
