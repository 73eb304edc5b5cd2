package org.loops.dsl.lowering.vector;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/**
 * The way into this package. A function with an error is dropped, with its callers.
 *
 * @param hinted the program with its {@link Checkpoint}s and {@link CutPoints}, for the validator
 * @param loops one for each copy of each loop
 * @param wide the functions whose vector loops use registers that need a cleanup, and their callers
 */
public record Vectorisation(
    Program program, Program hinted, List<VectorLoop> loops, Set<String> wide) {
  public static Vectorisation of(
      Program source,
      Inlining inlining,
      Target target,
      Optional<VectorUnit> unit,
      Reporter reporter) {
    if (source.functions().stream().noneMatch(Vectorisation::hasVectorLoop)) {
      return new Vectorisation(source, source, List.of(), Set.of());
    }
    Program typed =
        source.mapFunctions(each -> hasVectorLoop(each) ? CutPoints.insert(each) : each);
    LoopBodies bodies = new LoopBodies(typed, inlining, target, reporter);
    InlineValues values = new InlineValues(typed, inlining, target);
    List<VectorLoop> loops = new ArrayList<>();
    Set<String> wide = new HashSet<>();
    FunctionLoops.Shared shared =
        new FunctionLoops.Shared(bodies, values, new LiveVectors(typed), unit, target, reporter);
    UnaryOperator<Function> rewrite =
        each ->
            each.map(
                new FunctionLoops(
                    each,
                    shared,
                    loop -> {
                      loops.add(loop);
                      if (unit.orElseThrow().needsCleanup(loop.registerBits())) {
                        wide.add(each.name());
                      }
                    }));
    Program done =
        typed.attemptEach(reporter, each -> hasVectorLoop(each) ? rewrite.apply(each) : each);
    List<Global> globals = new ArrayList<>(bodies.globals());
    // Code that was tried and not chosen has left constants too.
    Set<Variable> read = new HashSet<>();
    done.functions().forEach(each -> Effects.within(each.body()).forEachRead(read::add));
    unit.stream()
        .flatMap(each -> each.constants().stream())
        .filter(each -> read.contains(each.variable()))
        .forEach(globals::add);
    Program hinted = done.withGlobals(List.copyOf(globals));
    return new Vectorisation(
        hinted.mapFunctions(Checkpoint::dropAll).mapFunctions(CutPoints::dropAll),
        hinted,
        List.copyOf(loops),
        done.withCallers(each -> wide.contains(each.name())));
  }

  /** The program with {@code #[vector]} on just the wide functions, for their epilogues. */
  public Program marked() {
    return program.mapFunctions(function -> marked(function, wide.contains(function.name())));
  }

  /** The plans as comments, and then the program. */
  public String print() {
    StringBuilder text = new StringBuilder();
    for (VectorLoop loop : loops) {
      text.append(
          "// The loop at line %d runs as %s\n".formatted(loop.span().line(), loop.shape()));
      loop.facts().forEach(fact -> text.append("//   ").append(fact).append('\n'));
    }
    return text + Printer.print(program);
  }

  /** A loop or a quantified statement with the annotation. Any other statement stays as it is. */
  public static Statement annotated(Statement statement) {
    Annotations annotations = statement.site().annotations().with(KnownAnnotation.VECTOR);
    Site site = statement.site().withAnnotations(annotations);
    boolean takesIt =
        statement instanceof ForLoop
            || statement instanceof Statement.If
            || statement instanceof Statement.Assign;
    return takesIt ? statement.withSite(site) : statement;
  }

  static boolean isVectorLoop(Statement statement) {
    return statement.site().has(KnownAnnotation.VECTOR)
        && (statement.isQuantified() || statement.isRunTimeFor());
  }

  private static boolean hasVectorLoop(Function function) {
    return Statement.flatten(function.body()).stream().anyMatch(Vectorisation::isVectorLoop);
  }

  private static Function marked(Function function, boolean isWide) {
    Annotations others = function.site().annotations().without(KnownAnnotation.VECTOR);
    return function.withAnnotations(isWide ? others.with(KnownAnnotation.VECTOR) : others);
  }
}
