package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;
import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Turns a condition with quantified loops into jumps. Each part is asked to leave a labelled block
 * if it has a given truth value and to fall through otherwise, so the deciding test jumps straight
 * to its target and no truth value is ever stored. So {@code if for any x in a: (x == 0) { A } else
 * { B }} becomes:
 *
 * <pre>
 * end: { found: { for x in a { if x == 0 { exit found; } }  B  exit end; }  A }
 * </pre>
 */
final class QuantifiedLoops {
  private QuantifiedLoops() {}

  /** Takes an {@code if}, a {@code while}, or an assignment of {@code condition ? 1 : 0}. */
  static void lower(Statement statement, LoweredBlock out) {
    if (!Quantified.stopsEarly(statement)) {
      ConstantTimeConditions.lower(statement, out);
    } else if (statement instanceof Statement.If branch) {
      choose(branch.condition(), out, lowering(branch.then()), lowering(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      repeat(loop, out);
    } else {
      Statement.Assign assign = (Statement.Assign) statement;
      Expr.Conditional answer = (Expr.Conditional) assign.value();
      choose(
          answer.condition(),
          out,
          yes -> yes.assign(assign.target(), answer.then()),
          no -> no.assign(assign.target(), answer.otherwise()));
    }
  }

  private static void choose(
      Expr condition,
      LoweredBlock out,
      Consumer<LoweredBlock> then,
      Consumer<LoweredBlock> otherwise) {
    List<Statement> ifTrue = out.block(then);
    List<Statement> ifFalse = out.block(otherwise);
    // The side that a loop reaches by running out comes first, so that no jump is needed there.
    boolean early = condition instanceof Quantified loop && loop.earlyAnswer();
    List<Statement> first = early ? ifFalse : ifTrue;
    List<Statement> second = early ? ifTrue : ifFalse;
    Label end = new Label();
    Label other = new Label();
    Consumer<LoweredBlock> test =
        head -> {
          leaveIf(condition, early, other, head);
          head.addAll(first);
        };
    if (second.isEmpty()) {
      out.labelled(other, test);
      return;
    }
    Consumer<LoweredBlock> firstSide =
        whole -> whole.labelled(other, test.andThen(head -> head.exit(end)));
    out.labelled(end, firstSide.andThen(whole -> whole.addAll(second)));
  }

  private static void repeat(Statement.While loop, LoweredBlock out) {
    Label end = new Label();
    Consumer<LoweredBlock> test = head -> leaveIf(loop.condition(), false, end, head);
    List<Statement> iteration =
        out.block(lowering(loop.before()).andThen(test).andThen(lowering(loop.body())));
    out.labelled(
        end, whole -> whole.loop(Optional.empty(), iteration, new Expr.Truth(true), List.of()));
  }

  private static void leaveIf(Expr condition, boolean answer, Label target, LoweredBlock out) {
    if (condition instanceof Expr.Unary negation) {
      leaveIf(negation.operand(), !answer, target, out);
    } else if (condition instanceof Quantified loop) {
      leaveIfAnswer(loop, answer, target, out);
    } else if (condition instanceof Expr.ShortCircuit node) {
      if (node.decisive() == answer) {
        leaveIf(node.left(), answer, target, out);
        leaveIf(node.right(), answer, target, out);
      } else {
        Label settled = new Label();
        Consumer<LoweredBlock> left = open -> leaveIf(node.left(), node.decisive(), settled, open);
        out.labelled(settled, left.andThen(open -> leaveIf(node.right(), answer, target, open)));
      }
    } else {
      out.when(Values.is(condition, answer), then -> then.exit(target));
    }
  }

  private static void leaveIfAnswer(
      Quantified loop, boolean answer, Label target, LoweredBlock out) {
    if (loop.earlyAnswer() == answer) {
      search(loop, target, out);
      return;
    }
    Label decided = new Label();
    Consumer<LoweredBlock> search = open -> search(loop, decided, open);
    out.labelled(decided, search.andThen(open -> open.exit(target)));
  }

  /** Leaves at the deciding element, and falls through if there is none. */
  private static void search(Quantified node, Label decided, LoweredBlock out) {
    Expr wanted = node.atLeast().map(Values::folded).orElse(ONE);
    if (wanted.equals(ONE)) {
      visit(node, out, (condition, inner) -> leaveIf(condition, node.sought(), decided, inner));
      return;
    }
    Place.Var missing =
        out.hold("missing", wanted.type() instanceof Type.Int ? inWord(wanted, out) : wanted);
    Expr zero = as(missing.type(), ZERO);
    boolean signed = ((Type.Word) missing.type()).isSigned();
    Expr none =
        wanted.type() instanceof Type.Int
            ? apply(BinaryOp.LESS_OR_EQUAL, wanted, ZERO)
            : apply(signed ? BinaryOp.LESS_OR_EQUAL : BinaryOp.EQUAL, missing, zero);
    out.when(none, then -> then.exit(decided));
    visit(
        node,
        out,
        (condition, inner) -> {
          Label next = new Label();
          inner.labelled(
              next,
              hit -> {
                leaveIf(condition, false, next, hit);
                hit.update(missing, BinaryOp.SUBTRACT, as(missing.type(), ONE));
                hit.when(apply(BinaryOp.EQUAL, missing, zero), then -> then.exit(decided));
              });
        });
  }

  /** The number of elements that are wanted. Where only inlining gives it, it must fit. */
  static Expr inWord(Expr wanted, LoweredBlock out) {
    if (wanted.type() instanceof Type.Int
        && Values.isStatic(wanted)
        && !(wanted instanceof Expr.Constant)) {
      Type.Word word = new Type.Word(out.pointer().bits(), Type.Flavour.SIGNED);
      String message = "the number of this quantifier does not fit `%s`".formatted(word);
      out.require(
          Values.between(word.min(), wanted, word.max()),
          wanted,
          Diagnostic.of(Code.BAD_DOMAIN, out.span(), message));
    }
    return as(out.pointer(), wanted);
  }

  /** For each element, adds the loop's statements and what {@code test} makes of the condition. */
  static void visit(Quantified node, LoweredBlock out, BiConsumer<Expr, LoweredBlock> test) {
    ForEachLoops.search(
        node.loop(),
        out.at(node.loop().site()),
        (copy, inner) -> {
          inner.lower(copy.block(node.loop().body()));
          test.accept(copy.expr(node.condition()), inner);
        });
  }
}
