package org.loops.dsl.ir.analysis;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/**
 * Hints to the validator: places that a pass leaves where they are, and at which the program before
 * it and the one after it hold the same values. Each is a labelled block that does nothing, and has
 * a number. They stand around each statement with blocks or a pattern, and at both ends of its
 * blocks, so that each such statement is a small proof of its own.
 */
public final class CutPoints implements Rewriter {
  private int count;

  private CutPoints() {}

  /** The function with cut points in the place of any that it had. Vector loops get none inside. */
  public static Function insert(Function function) {
    return dropAll(function).map(new CutPoints());
  }

  public static Function dropAll(Function function) {
    return function.map(
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            if (!isCut(statement)) {
              out.add(statement.map(this));
            }
          }
        });
  }

  public static boolean isCut(Statement statement) {
    return number(statement).isPresent();
  }

  public static Optional<String> number(Statement statement) {
    return statement instanceof Statement.Labelled block
            && block.body().size() == 1
            && block.body().get(0) instanceof Statement.Assert mark
            && mark.site().has(KnownAnnotation.VECTOR)
        ? Optional.of(mark.label())
        : Optional.empty();
  }

  /** Lowering has a shorter form for a block of mere exits, which must stay one. */
  @Override
  public List<Statement> block(List<Statement> block) {
    if (block.stream().allMatch(Statement.Exit.class::isInstance)) {
      return block;
    }
    List<Statement> out = new ArrayList<>();
    boolean isDue = true;
    for (Statement statement : block) {
      boolean isLarge = isLarge(statement);
      if (isDue || isLarge || statement instanceof Statement.Exit) {
        out.add(cut(statement.site()));
      }
      out.add(isLarge ? inside(statement) : statement);
      isDue = isLarge;
    }
    if (!(Iterables.getLast(block) instanceof Statement.Exit)) {
      out.add(cut(Iterables.getLast(block).site()));
    }
    return List.copyOf(out);
  }

  /** Without one, the end of an element's turn could pass for the start of the next. */
  @Override
  public Expr expr(Expr expr) {
    Expr done = expr.map(this);
    return done instanceof Quantified loop && loop.loop().body().isEmpty()
        ? loop.withBody(List.of(cut(loop.loop().site())))
        : done;
  }

  private static boolean isLarge(Statement statement) {
    return statement instanceof Statement.Extension
        || statement.isQuantified()
        || (!statement.blocks().isEmpty() && !Checkpoint.isHint(statement));
  }

  private Statement inside(Statement statement) {
    if (!statement.site().has(KnownAnnotation.VECTOR)) {
      return statement.map(this);
    }
    return statement.isRunTimeFor() ? statement : statement.withBlocks(this::block);
  }

  private Statement cut(Site beside) {
    Site marked = Site.at(beside.span(), Annotations.of(KnownAnnotation.VECTOR));
    Statement mark = new Statement.Assert(String.valueOf(count++), new Expr.Truth(true), marked);
    return new Statement.Labelled(new Statement.Label(), List.of(mark), Site.at(beside.span()));
  }
}
