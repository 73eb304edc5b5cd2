package org.loops.dsl.ide.lsp;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.Hover;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.driver.PlainPipeline;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Printer;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/**
 * How often a {@code for} runs, the plain Jasmin that the lowering makes of it, and where an exit
 * leads.
 */
final class LoopHover {
  private static final int MOST_LINES = 24;

  private LoopHover() {}

  static Optional<Hover> at(CheckedFile file, Span cursor) {
    return Nested.innermost(file.statements(), cursor)
        .flatMap(
            at ->
                at.statement() instanceof Statement.Exit
                    ? exit(at)
                    : summary(at).map(summary -> hover(at, summary, file.build())));
  }

  private static Optional<Hover> exit(Nested exit) {
    String effect = exit.span().text().startsWith("break") ? "Leaves" : "Ends this turn of";
    return exit.outwards()
        .filter(Nested::isLoop)
        .findFirst()
        .map(loop -> "%s the loop on line %d.".formatted(effect, loop.span().line()))
        .map(text -> Hovers.hover(exit.span(), List.of(text)));
  }

  private static Hover hover(Nested loop, String summary, Build build) {
    if (loop.statement() instanceof Statement.For) {
      return Hovers.hover(loop.span(), List.of(summary));
    }
    // A quantified loop is lowered together with the statement that asks it.
    Statement whole = loop.asking().statement();
    List<Site> sites = new ArrayList<>();
    Statement.walk(List.of(whole), each -> sites.add(each.site()));
    if (sites.stream().anyMatch(site -> site.has(KnownAnnotation.VECTOR))) {
      // Vector code is too long for a hover, and depends on what is around the loop.
      String plan = VectorView.plan(VectorView.copies(build, loop.span()));
      return Hovers.hover(loop.span(), List.of((summary + " " + plan).strip()));
    }
    return Hovers.hover(
        loop.span(),
        List.of(
            summary + " It lowers to:",
            Hovers.code(lowered(whole, loop.function(), build.program()))));
  }

  private static Optional<String> summary(Nested nested) {
    Statement statement = nested.statement();
    boolean breaks = !Statement.exits(List.of(statement)).isEmpty();
    if (statement instanceof Statement.For loop) {
      return Optional.of(
          summary(true, trips(loop.start(), loop.bound(), Expr.integer(1), loop.down()), breaks));
    }
    if (statement instanceof CountedLoop loop) {
      boolean unrolled = loop.isUnrolled();
      return Optional.of(
          summary(unrolled, trips(loop.start(), loop.bound(), loop.step(), loop.down()), breaks));
    }
    if (statement instanceof ForEach loop) {
      boolean stopsEarly =
          nested.quantified().isPresent()
              && nested
                  .outwards()
                  .noneMatch(each -> each.statement().site().has(KnownAnnotation.CONSTANT_TIME));
      return Optional.of(summary(loop.isUnrolled(), size(loop.domain()), stopsEarly || breaks));
    }
    return Optional.empty();
  }

  private static String summary(boolean unrolled, Optional<BigInteger> trips, boolean atMost) {
    String kind = unrolled ? "An unrolled loop" : "A run-time loop";
    return trips
        .map(
            count ->
                "%s that runs %s%s."
                    .formatted(
                        kind,
                        atMost ? "at most " : "",
                        count.equals(BigInteger.ONE) ? "once" : count + " times"))
        .orElse(
            kind
                + (unrolled
                    ? " whose trip count is known only after inlining."
                    : " whose trip count is not a constant."));
  }

  private static Optional<BigInteger> trips(Expr start, Expr bound, Expr step, boolean down) {
    Optional<BigInteger> stride = KnownValues.of(step).filter(value -> value.signum() > 0);
    return (down ? distance(bound, start) : distance(start, bound))
        .flatMap(
            distance ->
                stride.map(
                    by ->
                        distance.add(by).subtract(BigInteger.ONE).divide(by).max(BigInteger.ZERO)));
  }

  private static Optional<BigInteger> size(Domain domain) {
    if (domain instanceof Domain.Range range) {
      return distance(range.low(), range.high())
          .map(distance -> range.halfOpen() ? distance : distance.add(BigInteger.ONE))
          .map(BigInteger.ZERO::max);
    }
    if (domain instanceof Domain.Words words) {
      return KnownValues.of(words.count()).map(BigInteger.ZERO::max);
    }
    int size =
        domain instanceof Domain.Cells cells
            ? ((Type.Array) cells.array().type()).length()
            : domain.operands().size();
    return Optional.of(BigInteger.valueOf(size));
  }

  private static Optional<BigInteger> distance(Expr from, Expr to) {
    return KnownValues.of(from).flatMap(low -> KnownValues.of(to).map(high -> high.subtract(low)));
  }

  private static String lowered(Statement statement, Function function, Program program) {
    Statement closed = withItsLabels(statement);
    Program alone =
        program.mapFunctions(
            each ->
                each.withBody(each.name().equals(function.name()) ? List.of(closed) : List.of()));
    Program plain = PlainPipeline.run(alone).program();
    Function result = plain.functionsByName().get(function.name());
    List<String> lines = Printer.print(plain, result, result.body()).lines().toList();
    return lines.stream().limit(MOST_LINES).collect(Collectors.joining("\n"))
        + (lines.size() > MOST_LINES
            ? "\n// and %d more lines".formatted(lines.size() - MOST_LINES)
            : "");
  }

  /** Shown alone, a statement's exits lead to its end. */
  private static Statement withItsLabels(Statement statement) {
    Statement closed = statement;
    Site site = statement.site().withAnnotations(Annotations.NONE);
    for (Statement.Label label : Statement.exits(List.of(statement))) {
      closed = new Statement.Labelled(label, List.of(closed), site);
    }
    return closed;
  }
}
