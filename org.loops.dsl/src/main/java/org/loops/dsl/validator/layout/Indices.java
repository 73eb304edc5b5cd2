package org.loops.dsl.validator.layout;

import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Logic;

/**
 * Gives indices terms, so that equal ones can be recognised. What is loaded, or computed by
 * anything but the simplest operators, is a new variable. An {@code int} is taken at the width of
 * an address.
 */
record Indices(Logic logic, int pointerBits) {
  int pointerBytes() {
    return pointerBits / 8;
  }

  Term constant(long number) {
    return Term.constant(number, pointerBits);
  }

  Term offset(Place.Part part, Sharing state) {
    return term(part.index(), state).multiply(constant(part.scale()));
  }

  /** What an assignment gives a word that an index could be made from. */
  Optional<Term> known(Statement.Assign assign, Sharing state) {
    return assign.target() instanceof Place.Var
            && isNarrow(assign.target().type())
            && isNarrow(assign.value().type())
        ? Optional.of(term(assign.value(), state).resize(bits(assign.target().type()), false))
        : Optional.empty();
  }

  /** Gives a word a term, if it has none yet. */
  void name(Variable variable, Sharing state) {
    if (isNarrow(variable.type())) {
      state.words().computeIfAbsent(variable, key -> logic.variable(key.name(), bits(key.type())));
    }
  }

  private Term term(Expr expr, Sharing state) {
    int bits = bits(expr.type());
    if (expr instanceof Expr.Constant constant) {
      return Term.constant(constant.value(), bits);
    }
    if (expr instanceof Place.Var whole && isNarrow(whole.type())) {
      name(whole.variable(), state);
      return state.words().get(whole.variable());
    }
    if (expr instanceof Expr.Convert convert
        && (isNarrow(convert.operand().type()) || convert.operand().type() instanceof Type.Int)) {
      return OperatorTerms.convert(convert, term(convert.operand(), state), bits);
    }
    return expr instanceof Expr.Binary node && isSimple(node)
        ? OperatorTerms.binary(node, term(node.left(), state), term(node.right(), state))
        : logic.variable("word", bits);
  }

  /** On an {@code int}, these are the operators whose low bits depend on low bits alone. */
  private boolean isSimple(Expr.Binary node) {
    BinaryOp op = node.op();
    return op == BinaryOp.ADD
        || op == BinaryOp.SUBTRACT
        || op == BinaryOp.MULTIPLY
        || op.isBitwise()
        || (op.isShift() && node.lanes() == 1 && isNarrow(node.type()))
        || (op == BinaryOp.SHIFT_LEFT
            && node.right() instanceof Expr.Constant count
            && count.value().bitLength() < Byte.SIZE
            && count.value().signum() >= 0);
  }

  private boolean isNarrow(Type type) {
    return type instanceof Type.Word word && word.bits() <= pointerBits;
  }

  private int bits(Type type) {
    return type instanceof Type.Word word ? word.bits() : pointerBits;
  }
}
