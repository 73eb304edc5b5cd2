package org.loops.dsl.validator.logic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;

/**
 * Vector units shift no bytes, so vector code shifts wider lanes and masks off what came from a
 * neighbour. This makes one operation of such a pair, since taking the bits of a lane apart would
 * cut all that it was computed from into pieces. Trusted.
 */
final class ByteShifts implements TermPool.Rule {
  private final Logic logic;

  /** By the function and the mask. */
  private final Map<List<Object>, Optional<UnaryOperator<Term>>> known = new HashMap<>();

  ByteShifts(Logic logic) {
    this.logic = logic;
  }

  @Override
  public Optional<Term> apply(Term word) {
    if (word.op() != Op.AND || word.bits() <= Long.SIZE || !word.operand(1).isConstant()) {
      return Optional.empty();
    }
    Term wide = word.operand(0);
    Term mask = word.operand(1);
    return wide.op() == Op.FUNCTION
            && wide.operands().size() == 1
            && wide.operand(0).bits() == word.bits()
        ? known
            .computeIfAbsent(List.of(wide.function(), mask), key -> proved(wide, mask))
            .map(shift -> shift.apply(wide.operand(0)))
        : Optional.empty();
  }

  private Optional<UnaryOperator<Term>> proved(Term wide, Term mask) {
    Term any = logic.variable("bytes", mask.bits());
    Term masked = logic.prover().spelledOut(wide.with(List.of(any))).and(mask);
    Op op = mask.bit(0).is(1) ? Op.SHIFT_RIGHT : Op.SHIFT_LEFT;
    Term count = Term.constant(Byte.SIZE - mask.lane(Byte.SIZE, 0).value().bitCount(), Byte.SIZE);
    Function<List<Term>, List<Term>> meaning =
        words ->
            List.of(
                Term.ofLanes(
                    mask.bits() / Byte.SIZE,
                    at -> words.get(0).lane(Byte.SIZE, at).apply(op, count)));
    return logic.prover().isValid(masked.equalTo(meaning.apply(List.of(any)).get(0)))
        ? Optional.of(
            word -> logic.meanings().apply(List.of(op, count), List.of(word), meaning).get(0))
        : Optional.empty();
  }
}
