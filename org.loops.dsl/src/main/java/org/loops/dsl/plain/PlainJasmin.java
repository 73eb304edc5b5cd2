package org.loops.dsl.plain;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Transcript;

/** A program in the terms of plain Jasmin, beside the typed program that it comes from. */
public record PlainJasmin(Program source, Program program) {
  /**
   * Removes what Jasmin has no words for, and what jasminc has no instruction for.
   *
   * @param expanded the lowered program after inlining, which shows what each statement comes to
   */
  public static PlainJasmin of(Program source, Program lowered, Program expanded) {
    Obstacles obstacles = Legality.check(expanded, extensions(source));
    source.functions().forEach(function -> noteIndexesFromGlobals(function, obstacles));
    Map<String, Function> callees = lowered.functionsByName();
    return new PlainJasmin(
        source,
        lowered
            .mapFunctions(new StackUpdates(expanded)::rewrite)
            .mapFunctions(each -> each.withBody(Splitting.split(each.body(), obstacles, callees)))
            .mapFunctions(each -> each.withBody(ExitRemoval.rewrite(each.body())))
            .mapFunctions(each -> each.map(new PlainCells())));
  }

  /** Inlining has read such a global at compile time, which jasminc does not do. */
  private static void noteIndexesFromGlobals(Function function, Obstacles obstacles) {
    Statement.walk(
        function.body(),
        statement -> {
          if (Stream.concat(statement.inputs().stream(), statement.targets().stream())
              .anyMatch(each -> each.contains(Addressing::hasIndexFromGlobal))) {
            obstacles.add(statement.site(), Obstacles.Kind.NO_INSTRUCTION);
          }
        });
  }

  private static Set<Span> extensions(Program source) {
    Set<Span> spans = new HashSet<>();
    Rewriter finder =
        new Rewriter() {
          @Override
          public Expr expr(Expr node) {
            if (node instanceof Quantified quantified) {
              spans.add(quantified.loop().site().span());
            }
            return node.map(this);
          }

          @Override
          public void statement(Statement statement, List<Statement> out) {
            if (statement instanceof Statement.Extension) {
              spans.add(statement.site().span());
            }
            out.add(statement.map(this));
          }
        };
    source.functions().forEach(function -> function.map(finder));
    return spans;
  }

  /** With {@code marksLines}, each line of code ends in a comment that names its source line. */
  public String text(Transcript transcript, boolean marksLines) {
    return new ProgramWriter(this, transcript, new LineMarks(marksLines)).write();
  }
}
