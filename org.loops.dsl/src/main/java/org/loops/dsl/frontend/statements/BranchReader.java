package org.loops.dsl.frontend.statements;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.expressions.Conjunct;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.loops.LoopExits;
import org.loops.dsl.frontend.loops.LoopReader;
import org.loops.dsl.frontend.patterns.PatternReader;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IfStep;
import org.loops.dsl.syntax.ast.PatternTest;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.WhileStep;

/**
 * Types {@code if} and {@code while}. A condition with a match in it is a chain of links, joined by
 * {@code &&}, and each link becomes a branch of its own under the span of the whole statement. So
 * {@code if (MATCH) && n > 0 { A }} is read as {@code if MATCH { if n > 0 { A } }}.
 */
public record BranchReader(
    Context context,
    Names names,
    ExpressionReader expressions,
    PatternReader patterns,
    LoopExits exits,
    LoopReader.Blocks statements) {
  /** One test of a chain, which still needs its two sides. */
  private interface Link {
    Statement between(List<Statement> then, List<Statement> otherwise);
  }

  private static final Set<KnownAnnotation> OF_LINKS =
      Set.of(KnownAnnotation.UPDATE_MSF, KnownAnnotation.CONSTANT_TIME, KnownAnnotation.VECTOR);

  private static final int MOST_NESTED_LINKS = 32;

  List<Statement> branch(IfStep step, Annotations annotations) {
    Site site = context.head(step, step.getThen(), annotations);
    List<Link> links = links(step.getCondition(), site);
    List<Statement> then = statements.block(step.getThen());
    // An `else if` can have no annotation of its own, and its branches are the statement's.
    List<Statement> otherwise =
        step.getNext() == null
            ? statements.block(step.getOtherwise())
            : branch(step.getNext(), annotations.only(Set.of(KnownAnnotation.UPDATE_MSF)));
    if (links.size() == 1 || otherwise.isEmpty()) {
      return chained(links, then, otherwise, site);
    }
    Statement.Label end = new Statement.Label();
    List<Statement> matched = concat(then, List.of(exits.exit(end, site)));
    return exits.labelled(end, concat(chained(links, matched, List.of(), site), otherwise), site);
  }

  /** Nests the links. A long chain becomes a sequence of exits, to keep plain Jasmin shallow. */
  private List<Statement> chained(
      List<Link> links, List<Statement> then, List<Statement> otherwise, Site site) {
    if (links.size() > MOST_NESTED_LINKS) {
      Statement.Label failed = new Statement.Label();
      return exits.labelled(failed, concat(leavingUnless(links, failed, site), then), site);
    }
    List<Statement> inner = then;
    for (Link link : Lists.reverse(links)) {
      inner = List.of(link.between(inner, otherwise));
    }
    return inner;
  }

  private List<Statement> leavingUnless(List<Link> links, Statement.Label failed, Site site) {
    return links.stream()
        .map(link -> link.between(List.of(), List.of(exits.exit(failed, site))))
        .toList();
  }

  List<Statement> loop(WhileStep step, Annotations annotations) {
    Site site =
        step.getBefore() == null && step.getBody() != null
            ? context.head(step, step.getBody(), annotations)
            : Site.at(context.span(step.getCondition()), annotations);
    LoopExits.Labels labels = new LoopExits.Labels();
    Statement loop = exits.inside(Optional.of(labels), () -> loop(step, labels, site));
    return exits.labelled(labels.afterLoop(), List.of(loop), site);
  }

  private Statement loop(WhileStep step, LoopExits.Labels labels, Site site) {
    List<Statement> before = statements.block(step.getBefore());
    if (!hasMatch(step.getCondition()) && !exits.isUsed(labels.afterIteration())) {
      Expr condition = condition(step.getCondition());
      List<Statement> body =
          exits.labelled(labels.afterIteration(), statements.block(step.getBody()), site);
      return new Statement.While(before, condition, body, Optional.empty(), site);
    }
    // The whole iteration is one block, with the test in its middle.
    List<Statement> iteration = new ArrayList<>(before);
    Site test = site.withAnnotations(site.annotations().only(OF_LINKS));
    iteration.addAll(leavingUnless(links(step.getCondition(), test), labels.afterLoop(), site));
    iteration.addAll(statements.block(step.getBody()));
    List<Statement> whole = exits.labelled(labels.afterIteration(), List.copyOf(iteration), site);
    return new Statement.While(whole, new Expr.Truth(true), List.of(), Optional.empty(), site);
  }

  private List<Link> links(Expression condition, Site site) {
    if (!hasMatch(condition)) {
      return List.of(test(condition(condition), site));
    }
    Expression bare = ExpressionReader.unwrapped(condition);
    if (bare instanceof PatternTest match) {
      return List.of(
          names
              .attempt(match, () -> patterns.test(match, site))
              .<Link>map(
                  read -> (then, otherwise) -> read.with(new BitMatch.Branches(then, otherwise)))
              .orElse(test(new Expr.Truth(true), site)));
    }
    List<Link> links = new ArrayList<>();
    for (Conjunct part : Conjunct.allOf((Chain) bare)) {
      if (part.operators().isEmpty()) {
        links.addAll(links(part.operands().get(0), site));
      } else {
        Supplier<Expr> read = () -> expressions.condition(part.operands(), part.operators());
        links.add(test(context.attempt(read).orElse(new Expr.Truth(true)), site));
      }
    }
    return links;
  }

  private static Link test(Expr condition, Site site) {
    return (then, otherwise) -> new Statement.If(condition, then, otherwise, site);
  }

  /** A match anywhere else, as beside {@code ||}, is refused where it is typed as a value. */
  private static boolean hasMatch(Expression condition) {
    Expression bare = ExpressionReader.unwrapped(condition);
    return bare instanceof PatternTest
        || (bare instanceof Chain chain
            && chain.getOperators().stream().noneMatch(each -> each.getSymbol().equals("||"))
            && Conjunct.allOf(chain).stream()
                .anyMatch(part -> part.operators().isEmpty() && hasMatch(part.operands().get(0))));
  }

  /** After an error any condition will do: the statement is kept only to check its blocks. */
  private Expr condition(Expression written) {
    // A quantified loop looks up its own names, in its own scope.
    Supplier<Expr> read = () -> expressions.as(Type.BOOL, written);
    return (written instanceof QuantifiedLoop
            ? context.attempt(read)
            : names.attempt(written, read))
        .orElse(new Expr.Truth(true));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
