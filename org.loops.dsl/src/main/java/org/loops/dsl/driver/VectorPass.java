package org.loops.dsl.driver;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.lowering.vector.VectorLoop;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.lowering.vector.plan.VectorUnit;
import org.loops.dsl.lowering.vector.plan.VectorUnit.Allocator;

/** Gives the vectoriser the inliner and the processor. */
public final class VectorPass {
  /** The writer of plain Jasmin borrows it too. */
  public static final Inlining INLINING =
      new Inlining() {
        @Override
        public Program expand(Program lowered) {
          return TreePasses.expandPlainly(lowered);
        }

        @Override
        public Fragment fragment(Program lowered, Reporter reporter) {
          return Expansion.fragment(lowered, reporter);
        }

        @Override
        public void observe(Program lowered, BiConsumer<Site, Expr> subjects) {
          Expansion.observe(lowered, subjects);
        }
      };

  private VectorPass() {}

  /** Takes a program as the front end gives it. */
  public static Vectorisation run(Program typed, Allocator allocator, Reporter reporter) {
    Optional<VectorUnit> unit = Processor.of(typed.target()).vectorUnit(allocator);
    return Vectorisation.of(typed, INLINING, typed.target(), unit, reporter);
  }

  /** What the program's vector loops become. Those with an error are left out. */
  public static List<VectorLoop> loopsOf(Program typed) {
    return Driver.onDeepStack(() -> run(typed, Allocator.LOOPC, new Reporter()).loops());
  }

  /** What the statement at that site would become with {@code #[vector]}, if it would take it. */
  @SuppressWarnings(
      "ReferenceEquality") // A file that is read twice has equal sites in two functions.
  public static Optional<VectorLoop> trial(Program typed, Site candidate) {
    Rewriter annotate =
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            out.add(
                statement.site() == candidate
                    ? Vectorisation.annotated(statement)
                    : statement.map(this));
          }
        };
    Program annotated = typed.mapFunctions(function -> function.map(annotate));
    Reporter reporter = new Reporter();
    List<VectorLoop> loops =
        Driver.onDeepStack(() -> run(annotated, Allocator.LOOPC, reporter).loops());
    return loops.stream()
        .filter(loop -> candidate.span().contains(loop.span()) && loop.iterations() > 1)
        .findFirst()
        .filter(loop -> !reporter.hasErrors());
  }
}
