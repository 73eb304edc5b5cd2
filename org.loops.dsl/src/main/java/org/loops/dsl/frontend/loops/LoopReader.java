package org.loops.dsl.frontend.loops;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.AlreadyReported;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.OperatorSymbols;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.frontend.operations.Targets;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Assignment;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.Declarator;
import org.loops.dsl.syntax.ast.EachStep;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.LoopVariable;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.OperatorSyntax;
import org.loops.dsl.syntax.ast.Parenthesized;
import org.loops.dsl.syntax.ast.Prefix;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.WhileStep;

/**
 * Types counted, for-each and quantified loops. It checks what is plain from the text; a step or a
 * bound that is known only after inlining is checked by lowering.
 */
public record LoopReader(
    Context context,
    Names names,
    Types types,
    PlaceReader placeReader,
    ExpressionReader expressions,
    LoopBounds bounds,
    LoopHeads heads,
    LoopExits exits,
    Blocks statements) {
  /** The statements inside a loop, which the reader above this one knows. */
  public interface Blocks {
    /** With a scope of its own. */
    List<Statement> block(Body body);

    /** Declaring into the current scope. */
    List<Statement> sequence(List<Step> steps);
  }

  public List<Statement> counted(CountedStep step, Site site) {
    LoopVariables variables = variables(null, step.getCounter());
    Optional<CountedLoop> head = names.attempt(step, () -> heads.counted(step, variables, site));
    variables.declare();
    List<Place.Var> constants =
        head.filter(loop -> site.has(KnownAnnotation.INLINE)).map(CountedLoop::counter).stream()
            .toList();
    Body written = step.getBody();
    return loop(written, constants, site, body -> head.map(it -> counted(step, it.withBody(body))));
  }

  /** Over an {@code inline int} and without a step, the loop is Jasmin's own. */
  private Statement counted(CountedStep step, CountedLoop loop) {
    Site site = loop.site();
    boolean overInt = loop.counter().type() instanceof Type.Int;
    if (overInt && !site.has(KnownAnnotation.INLINE)) {
      String message = "this loop is unrolled, because its counter is an `inline int`";
      context.report(
          site.diagnostic(Code.IMPLICIT_INLINE, message)
              .cure("say so with `#[inline]`")
              .fix(Fix.insertBefore("Add `#[inline]`", site.span(), "#[inline] ")));
    }
    if (overInt && step.getStep() == null) {
      return new Statement.For(
          loop.counter(), loop.start(), loop.bound(), loop.down(), loop.body(), site);
    }
    context.extension(
        site.span(), overInt ? "a `for` with a step" : "a `for` with a word as its counter");
    return loop;
  }

  public List<Statement> each(EachStep step, Site site) {
    context.extension(site.span(), "a for-each loop");
    LoopVariables variables = variables(step.getIndex(), step.getElement());
    Optional<ForEach> head =
        names.attempt(step, () -> heads.each(variables, step.getDomain(), step.getSpill(), site));
    variables.declare();
    return loop(
        step.getBody(), constantsOf(head), site, body -> head.map(loop -> loop.withBody(body)));
  }

  private LoopVariables variables(LoopVariable index, LoopVariable last) {
    return new LoopVariables(context, names, types, placeReader, index, last);
  }

  /** If the header had an error, there is no loop, and the body is kept for the checks on it. */
  private List<Statement> loop(
      Body written,
      List<Place.Var> constants,
      Site site,
      Function<List<Statement>, Optional<Statement>> around) {
    LoopExits.Labels labels = new LoopExits.Labels();
    List<Statement> iteration =
        bounds.withConstants(
            constants, () -> exits.inside(Optional.of(labels), () -> statements.block(written)));
    List<Statement> body = exits.labelled(labels.afterIteration(), iteration, site);
    return exits.labelled(labels.afterLoop(), around.apply(body).map(List::of).orElse(body), site);
  }

  private static List<Place.Var> constantsOf(Optional<ForEach> head) {
    return head.filter(ForEach::isUnrolled).stream()
        .flatMap(loop -> Stream.concat(loop.index().stream(), Stream.of(loop.element())))
        .toList();
  }

  /** What the statements before the condition declare, the condition may name. */
  public Expr quantified(QuantifiedLoop node) {
    Span whole = context.span(node);
    Site site = Site.at(whole.through(context.span(node.getDomain())));
    if (!mayStandHere(node)) {
      throw misplacedQuantifier(site.span());
    }
    context.extension(site.span(), "a quantified loop");
    Quantified.Quantifier quantifier = quantifier(node.getQuantifier());
    Optional<Expr> atLeast =
        quantifier == Quantified.Quantifier.AT_LEAST
            ? context.attempt(() -> atLeast(node.getQuantifier()))
            : Optional.empty();
    LoopVariables variables = variables(node.getIndex(), node.getElement());
    Optional<ForEach> head =
        context.attempt(() -> heads.each(variables, node.getDomain(), null, site));
    variables.declare();
    Supplier<Expr> inside =
        () -> {
          List<Statement> body =
              node.getBody() == null
                  ? List.of()
                  : statements.sequence(node.getBody().getStatements());
          Expr condition = expressions.as(Type.BOOL, node.getCondition());
          ForEach loop = head.orElseThrow(AlreadyReported::new).withBody(body);
          return new Quantified(quantifier, atLeast, loop, condition, /* stopsEarly= */ true);
        };
    return bounds.withConstants(
        constantsOf(head),
        () -> exits.inside(Optional.empty(), () -> names.inBlock(whole, inside)));
  }

  private static Quantified.Quantifier quantifier(Expression word) {
    return switch (word instanceof Name name ? name.getText() : "") {
      case "any" -> Quantified.Quantifier.ANY;
      case "all" -> Quantified.Quantifier.ALL;
      case "none" -> Quantified.Quantifier.NONE;
      default -> Quantified.Quantifier.AT_LEAST;
    };
  }

  private Expr atLeast(Expression written) {
    Typed count = expressions.typed(written);
    if (!LoopBounds.canCount(count.type(), context)) {
      String message =
          "a quantifier is `any`, `all`, `none` or a number of up to %d bits, but %s is `%s`"
              .formatted(context.pointer.bits(), count.subject(), count.type());
      throw context.refusal(Code.TYPE_MISMATCH, written, message);
    }
    if (count.expr() instanceof Expr.Constant known) {
      if (!context.pointer.holds(known.value())) {
        String message = "a quantifier counts from 0 to 2^%d - 1, but this is %s";
        throw context.refusal(
            Code.BAD_DOMAIN, written, message.formatted(context.pointer.bits(), known.value()));
      }
      if (known.value().signum() == 0) {
        context.report(
            context
                .error(Code.AT_LEAST_ZERO, written, "\"at least 0\" is always true")
                .cure("`none` says that no element satisfies the condition")
                .fix(Fix.replace("Change to `none`", count.span(), "none")));
      }
    }
    return count.expr();
  }

  /** In its statement, only parentheses, {@code !}, {@code &&} and {@code ||} may be above it. */
  private static boolean mayStandHere(Expression node) {
    EObject parent = node.eContainer();
    if (parent instanceof Chain chain) {
      int after = chain.getOperands().indexOf(node) + 1;
      List<OperatorSyntax> all = chain.getOperators();
      List<OperatorSyntax> beside =
          all.subList(Math.max(0, after - 1), Math.min(after + 1, all.size()));
      return beside.stream().allMatch(OperatorSymbols::isLogical) && mayStandHere(chain);
    }
    if (parent instanceof Parenthesized || parent instanceof Prefix) {
      return mayStandHere((Expression) parent);
    }
    if (parent instanceof Assignment assignment) {
      return Targets.isPlain(assignment) && assignment.getTargets().size() == 1;
    }
    return parent instanceof IfStep
        || parent instanceof WhileStep
        || parent instanceof Declarator
        || parent instanceof QuantifiedLoop;
  }

  public static Refusal misplacedQuantifier(Span span) {
    return new Refusal(Code.MISPLACED_QUANTIFIER, span, "a quantified loop cannot stand here")
        .cure(
            "it can be a condition of `if` or `while`, or be assigned to a word, alone or with"
                + " `&&`, `||` and `!`");
  }
}
