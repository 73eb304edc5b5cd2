package org.loops.dsl.ide.lsp.workspace;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;

/**
 * A statement of the typed program, with what is around it.
 *
 * @param quantified present if the statement is the loop of that expression, which its parent reads
 */
public record NestedStatement(
    Statement statement,
    Function function,
    Optional<NestedStatement> parent,
    Optional<Quantified> quantified) {

  public static List<NestedStatement> in(Program program, SourceFile file) {
    List<NestedStatement> all = new ArrayList<>();
    for (Function function : program.functions()) {
      if (function.site().span().file() == file) {
        for (Statement statement : function.body()) {
          new NestedStatement(statement, function, Optional.empty(), Optional.empty()).addTo(all);
        }
      }
    }
    return all;
  }

  /**
   * The innermost statement whose own text contains the span. For a compound statement, that text
   * is its head.
   */
  public static Optional<NestedStatement> innermost(List<NestedStatement> statements, Span span) {
    return statements.stream()
        .filter(each -> each.span().contains(span) && each.isWritten())
        .reduce((outer, inner) -> inner);
  }

  public Span span() {
    return statement.site().span();
  }

  /**
   * False for labels and for the exits of a failed match. The front end makes those, and gives them
   * the span of a written statement.
   */
  private boolean isWritten() {
    return statement instanceof Statement.Exit
        ? span().text().matches("(?s)(break|continue)\\b.*;")
        : !(statement instanceof Statement.Labelled);
  }

  /** The statement after this one in its block. */
  public Optional<Statement> next() {
    return parent
        .map(around -> around.statement().blocks())
        .orElse(List.of(function.body()))
        .stream()
        .flatMap(block -> block.stream().dropWhile(each -> each != statement).skip(1))
        .findFirst();
  }

  public boolean isLoop() {
    return statement instanceof Statement.While || statement instanceof ForLoop;
  }

  /**
   * For a quantified loop, the statement whose condition holds it. For any other, the statement
   * itself.
   */
  public NestedStatement asking() {
    return outwards().filter(each -> each.quantified().isEmpty()).findFirst().orElseThrow();
  }

  /** This statement, and then those around it. */
  public Stream<NestedStatement> outwards() {
    return Stream.concat(Stream.of(this), parent.stream().flatMap(NestedStatement::outwards));
  }

  private void addTo(List<NestedStatement> all) {
    all.add(this);
    addLoops(statement.quantifiedLoops(), all);
    for (List<Statement> block : statement.blocks()) {
      for (Statement inner : block) {
        new NestedStatement(inner, function, Optional.of(this), Optional.empty()).addTo(all);
      }
    }
    quantified.ifPresent(loop -> addLoops(Quantified.in(loop.condition()), all));
  }

  private void addLoops(List<Quantified> loops, List<NestedStatement> all) {
    loops.forEach(
        loop ->
            new NestedStatement(loop.loop(), function, Optional.of(this), Optional.of(loop))
                .addTo(all));
  }
}
