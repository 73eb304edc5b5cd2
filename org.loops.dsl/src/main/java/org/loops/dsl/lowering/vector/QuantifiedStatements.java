package org.loops.dsl.lowering.vector;

import static org.loops.dsl.ir.Type.Word.U64;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.as;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Takes a condition apart, so that vector code can stand just where each of its quantified loops
 * begins. Under {@code #[constant_time]} such a loop is a for-each loop with a reduction, and
 * otherwise a {@link Search}.
 */
final class QuantifiedStatements {
  /**
   * Adds the code of one quantified loop, once for each set of values that its {@code inline int}s
   * take.
   */
  interface Copies {
    void add(Quantified loop, Copy copy, CodeBuffer out);
  }

  /** Adds the code of one copy. */
  interface Copy {
    void add(Quantified loop, LoopVectoriser vectoriser, CodeBuffer out);
  }

  private static final Expr NO = Expr.word(0, U64);

  private final Statement statement;
  private final Copies copies;

  QuantifiedStatements(Statement statement, Copies copies) {
    this.statement = statement;
    this.copies = copies;
  }

  void rewrite(CodeBuffer out) {
    if (statement.quantifiedLoops().stream().allMatch(each -> each.loop().isUnrolled())) {
      throw new Refusal(
          statement
              .site()
              .diagnostic(
                  Code.NOT_VECTORISABLE,
                  "this quantified loop is unrolled, so it has no turns to run at once")
              .cure("run a `reg` word over a range or an array in memory, or remove `#[vector]`"));
    }
    if (statement instanceof Statement.While loop) {
      out.labelled(
          (end, whole) ->
              whole.repeat(
                  turn -> {
                    turn.addAll(loop.before());
                    leaveIf(tested(loop.condition(), turn), false, end, turn);
                    turn.addAll(loop.body());
                  },
                  new Expr.Truth(true)));
    } else if (statement instanceof Statement.If branch) {
      choose(
          branch.condition(),
          then -> then.addAll(branch.then()),
          other -> other.addAll(branch.otherwise()),
          out);
    } else {
      Statement.Assign assign = (Statement.Assign) statement;
      Expr.Conditional answer = (Expr.Conditional) assign.value();
      if (isConstantTime()) {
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

  private boolean isConstantTime() {
    return statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }

  private Expr tested(Expr condition, CodeBuffer out) {
    return isConstantTime() ? isSet(truthValue(condition, out)) : condition;
  }

  private static Expr isSet(Expr word) {
    return apply(BinaryOp.NOT_EQUAL, word, NO);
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
      copies.add(
          loop, (copy, vectoriser, inner) -> search(copy, vectoriser, answer, target, inner), out);
    } else if (!isConnective(condition)) {
      out.when(Values.is(condition, answer), then -> then.exit(target));
    } else if ((((Expr.Binary) condition).op() == BinaryOp.OR) == answer) {
      condition.operands().forEach(side -> leaveIf(side, answer, target, out));
    } else {
      out.labelled(
          (settled, open) -> {
            leaveIf(condition.operands().get(0), !answer, settled, open);
            leaveIf(condition.operands().get(1), answer, target, open);
          });
    }
  }

  private static boolean isConnective(Expr condition) {
    return condition instanceof Expr.Binary node
        && node.operandType() instanceof Type.Bool
        && !node.op().isComparison();
  }

  private static void search(
      Quantified loop, LoopVectoriser vectoriser, boolean answer, Label target, CodeBuffer out) {
    requireUnguardedLoads(loop, loop.condition());
    Optional<Expr> wanted =
        loop.atLeast().map(Values::folded).filter(count -> !count.equals(Values.ONE));
    boolean signed = wanted.filter(QuantifiedStatements::isSigned).isPresent();
    Search search =
        new Search(
            out.register("hit", U64),
            wanted.map(count -> out.hold("missing", as(U64, count))),
            signed);
    Statement test =
        CodeBuffer.truthValue(
            search.hit(), Values.is(loop.condition(), loop.sought()), loop.loop().site());
    Optional<Expr> missing =
        search
            .missing()
            .map(count -> signed ? as(new Type.Word(Long.SIZE, Type.Flavour.SIGNED), count) : count)
            .or(loop::atLeast);
    vectoriser.search(
        loop.loop(),
        search,
        test,
        (rest, setsHit, end) -> {
          Expr condition =
              setsHit ? Values.is(isSet(search.hit()), loop.sought()) : loop.condition();
          end.when(
              Values.is(
                  new Quantified(loop.quantifier(), missing, (ForEach) rest, condition), answer),
              then -> then.exit(target));
        },
        out);
  }

  private static boolean isSigned(Expr count) {
    return !(count.type() instanceof Type.Word word) || word.isSigned();
  }

  /**
   * A vector evaluates both sides of {@code &&}, which is wrong if the first keeps the second in
   * bounds.
   */
  private static void requireUnguardedLoads(Quantified loop, Expr condition) {
    if (condition instanceof Expr.Unary || isConnective(condition)) {
      condition.operands().forEach(side -> requireUnguardedLoads(loop, side));
    }
    Set<Variable> data = new HashSet<>(Statement.written(loop.loop().body()));
    if (!(loop.loop().domain() instanceof Domain.Range)) {
      data.add(loop.loop().element().variable());
    }
    Predicate<Expr> loads =
        part ->
            part instanceof Place.Memory
                || (part instanceof Place.Element cell && !Values.isStatic(cell.index()));
    if (isConnective(condition)
        && condition.operands().get(1).contains(loads)
        && !condition
            .operands()
            .get(0)
            .contains(
                loads.or(
                    part -> part instanceof Place.Var whole && data.contains(whole.variable())))) {
      throw Objections.access(
          loop.loop().site(),
          "a vector makes the load on the right of `&&` or `||` even where the left side forbids it",
          "end the domain where the loads must end");
    }
  }

  /** The 1 or 0 of a condition, with its parts evaluated in their order. */
  private Place.Var truthValue(Expr condition, CodeBuffer out) {
    if (condition instanceof Expr.Unary negation) {
      Place.Var answer = truthValue(negation.operand(), out);
      out.update(answer, BinaryOp.XOR, 1);
      return answer;
    }
    if (isConnective(condition)) {
      Place.Var answer = truthValue(condition.operands().get(0), out);
      out.update(
          answer, ((Expr.Binary) condition).op(), truthValue(condition.operands().get(1), out));
      return answer;
    }
    Place.Var answer = out.register("answer", U64);
    if (condition instanceof Quantified loop && !loop.loop().isUnrolled()) {
      copies.add(loop, (copy, vectoriser, inner) -> visitAll(copy, vectoriser, answer, inner), out);
    } else {
      out.add(CodeBuffer.truthValue(answer, condition, out.site()));
    }
    return answer;
  }

  private static void visitAll(
      Quantified loop, LoopVectoriser vectoriser, Place.Var answer, CodeBuffer out) {
    Optional<Place.Var> wanted = loop.atLeast().map(count -> out.hold("wanted", as(U64, count)));
    Place.Var hits = wanted.isPresent() ? out.register("hits", U64) : answer;
    out.assign(hits, NO);
    Place.Var hit = out.register("hit", U64);
    List<Statement> body =
        out.block(
            turn -> {
              turn.addAll(loop.loop().body());
              turn.add(
                  CodeBuffer.truthValue(
                      hit, Values.is(loop.condition(), loop.sought()), loop.loop().site()));
              turn.update(hits, wanted.isPresent() ? BinaryOp.ADD : BinaryOp.OR, hit);
            });
    ForEach each = loop.loop();
    Site site = each.site().withAnnotations(out.branchSite().annotations());
    vectoriser.loop(each.withBody(body).withSite(site), out);
    if (wanted.isPresent()) {
      Expr enough =
          new Expr.Binary(
              BinaryOp.GREATER_OR_EQUAL,
              hits,
              wanted.get(),
              U64,
              isSigned(loop.atLeast().get()),
              1);
      out.add(CodeBuffer.truthValue(answer, enough, out.site()));
    } else if (!loop.earlyAnswer()) {
      out.update(answer, BinaryOp.XOR, 1);
    }
  }
}
