package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Search;

/**
 * Takes a condition apart, so that vector code can stand just where each of its quantified loops
 * begins. Under {@code #[constant_time]} such a loop is a for-each loop with a reduction, and
 * otherwise a {@link Search}.
 */
record QuantifiedStatements(Statement statement, InlineValues values, LoopVectoriser vectoriser) {
  void rewrite(CodeBuffer out) {
    if (statement instanceof Statement.While loop) {
      Label end = new Label();
      Consumer<CodeBuffer> body =
          inner -> {
            inner.addAll(loop.before());
            leaveIf(tested(loop.condition(), inner), false, end, inner);
            inner.addAll(loop.body());
          };
      out.labelled(end, whole -> whole.repeat(body, new Expr.Truth(true)));
    } else if (statement instanceof Statement.If branch) {
      choose(
          branch.condition(),
          then -> then.addAll(branch.then()),
          other -> other.addAll(branch.otherwise()),
          out);
    } else {
      Statement.Assign assign = (Statement.Assign) statement;
      Expr.Conditional answer = (Expr.Conditional) assign.value();
      if (!Quantified.stopsEarly(statement)) {
        out.assign(
            assign.target(), as(assign.target().type(), truthValue(answer.condition(), out)));
      } else {
        choose(
            answer.condition(),
            yes -> yes.assign(assign.target(), answer.then()),
            no -> no.assign(assign.target(), answer.otherwise()),
            out);
      }
    }
  }

  private Expr tested(Expr condition, CodeBuffer out) {
    return Quantified.stopsEarly(statement) ? condition : isSet(truthValue(condition, out));
  }

  private static Expr isSet(Expr word) {
    return apply(BinaryOp.NOT_EQUAL, word, Values.as(word.type(), Values.ZERO));
  }

  private void choose(
      Expr condition, Consumer<CodeBuffer> then, Consumer<CodeBuffer> otherwise, CodeBuffer out) {
    Expr test = tested(condition, out);
    out.labelled(
        (end, whole) -> {
          whole.labelled(
              (fails, head) -> {
                leaveIf(test, false, fails, head);
                then.accept(head);
                head.exit(end);
              });
          otherwise.accept(whole);
        });
  }

  private void leaveIf(Expr condition, boolean answer, Label target, CodeBuffer out) {
    if (condition instanceof Expr.Unary negation) {
      leaveIf(negation.operand(), !answer, target, out);
    } else if (condition instanceof Quantified loop && !loop.loop().isUnrolled()) {
      values.forEachCopy(
          statement,
          (known, copy) -> search((Quantified) loop.map(known), answer, target, copy),
          out);
    } else if (!(condition instanceof Expr.ShortCircuit node)) {
      out.when(Values.is(condition, answer), then -> then.exit(target));
    } else if (node.decisive() == answer) {
      condition.operands().forEach(side -> leaveIf(side, answer, target, out));
    } else {
      out.labelled(
          (settled, open) -> {
            leaveIf(node.left(), !answer, settled, open);
            leaveIf(node.right(), answer, target, open);
          });
    }
  }

  private void search(Quantified loop, boolean answer, Label target, CodeBuffer out) {
    if (loop.earlyAnswer() == answer) {
      leaveIfDecided(loop, target, out);
      return;
    }
    out.labelled(
        (decided, open) -> {
          leaveIfDecided(loop, decided, open);
          open.exit(target);
        });
  }

  /** The plain loop is a for-each loop with an exit, since it may run in several chunks. */
  private void leaveIfDecided(Quantified loop, Label decided, CodeBuffer out) {
    Optional<Expr> wanted =
        loop.atLeast().map(Values::folded).filter(count -> !count.equals(Values.ONE));
    Optional<Place.Var> missing = wanted.map(count -> out.hold("missing", as(out.word, count)));
    if (wanted.isPresent()) {
      Expr number = Values.isStatic(wanted.get()) ? as(out.word, wanted.get()) : missing.get();
      out.when(isAtLeast(out.constant(0), number, loop), then -> then.exit(decided));
    }
    Expr hit = Values.is(loop.condition(), loop.sought());
    Consumer<CodeBuffer> test =
        missing.isPresent()
            ? body -> countDown(hit, missing.get(), decided, body)
            : body -> leaveIf(hit, true, decided, body);
    Search search = new Search(missing, declassifies(loop), hit, test);
    vectoriser.rewrite(hardened(loop.loop(), out), Optional.of(search), out);
  }

  private void countDown(Expr hit, Place.Var missing, Label decided, CodeBuffer out) {
    out.labelled(
        (next, open) -> {
          leaveIf(hit, false, next, open);
          open.update(missing, BinaryOp.SUBTRACT, 1);
          leaveIf(isSet(missing), false, decided, open);
        });
  }

  private static boolean declassifies(Quantified loop) {
    return Statement.flatten(loop.loop().body()).stream().anyMatch(Statement::declassifies);
  }

  /** The loop with the statement's {@code #[update_msf]}. */
  private static ForEach hardened(ForEach loop, CodeBuffer out) {
    return loop.withSite(loop.site().withAnnotations(out.branchSite().annotations()));
  }

  /** For the quantifier N, whether so many hits suffice. It evaluates N here. */
  static Optional<Expr> hasEnough(Quantified loop, Place.Var hits, CodeBuffer out) {
    return loop.atLeast()
        .map(count -> isAtLeast(hits, out.hold("wanted", as(out.word, count)), loop));
  }

  private static Expr isAtLeast(Expr hits, Expr wanted, Quantified loop) {
    boolean signed =
        !(loop.atLeast().orElseThrow().type() instanceof Type.Word word) || word.isSigned();
    return new Expr.Binary(BinaryOp.LESS_OR_EQUAL, wanted, hits, hits.type(), signed, 1);
  }

  /** The 1 or 0 of a condition, with its parts evaluated in their order. */
  private Place.Var truthValue(Expr condition, CodeBuffer out) {
    if (condition instanceof Expr.Unary negation) {
      Place.Var answer = truthValue(negation.operand(), out);
      out.update(answer, BinaryOp.XOR, 1);
      return answer;
    }
    if (condition instanceof Expr.Binary node && node.isConnective()) {
      Place.Var answer = truthValue(node.left(), out);
      out.update(answer, node.op(), truthValue(node.right(), out));
      return answer;
    }
    Place.Var answer = out.register("answer", out.word);
    if (condition instanceof Quantified loop && !loop.loop().isUnrolled()) {
      values.forEachCopy(
          statement, (known, copy) -> visitAll((Quantified) loop.map(known), answer, copy), out);
    } else {
      out.assignTruth(answer, condition, out.site());
    }
    return answer;
  }

  private void visitAll(Quantified loop, Place.Var answer, CodeBuffer out) {
    Place.Var hits = loop.atLeast().isPresent() ? out.register("hits", out.word) : answer;
    Optional<Expr> enough = hasEnough(loop, hits, out);
    out.assign(hits, out.constant(0));
    Place.Var hit = out.register("hit", out.word);
    List<Statement> body =
        out.block(
            iteration -> {
              iteration.addAll(loop.loop().body());
              iteration.assignTruth(
                  hit, Values.is(loop.condition(), loop.sought()), loop.loop().site());
              iteration.update(hits, enough.isPresent() ? BinaryOp.ADD : BinaryOp.OR, hit);
            });
    vectoriser.rewrite(hardened(loop.loop().withBody(body), out), Optional.empty(), out);
    if (enough.isPresent()) {
      out.assignTruth(answer, enough.get(), out.site());
    } else if (!loop.earlyAnswer()) {
      out.update(answer, BinaryOp.XOR, 1);
    }
  }
}
