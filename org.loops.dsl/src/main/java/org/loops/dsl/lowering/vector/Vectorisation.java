package org.loops.dsl.lowering.vector;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Printer;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/**
 * The way into this package. A function with an error is dropped, with its callers.
 *
 * @param loops one for each copy of each loop
 * @param wide the functions whose vector loops use 256-bit registers, and their callers
 */
public record Vectorisation(Program program, List<VectorLoop> loops, Set<String> wide) {
  public static Vectorisation of(
      Program typed,
      Inlining inlining,
      Target target,
      Optional<VectorUnit> unit,
      Reporter reporter) {
    if (typed.functions().stream().noneMatch(Vectorisation::hasVectorLoop)) {
      return new Vectorisation(typed, List.of(), Set.of());
    }
    Shared shared =
        new Shared(
            new LoopBodies(typed, inlining, target, reporter),
            new InlineValues(typed, inlining, target),
            new LiveVectors(typed),
            unit,
            target,
            reporter);
    List<VectorLoop> loops = new ArrayList<>();
    Set<String> wide = new HashSet<>();
    Program done =
        typed.attemptEach(
            reporter,
            function -> {
              List<VectorLoop> own = new ArrayList<>();
              Function rewritten =
                  hasVectorLoop(function)
                      ? function.map(new Loops(function, shared, own))
                      : function;
              loops.addAll(own);
              if (own.stream()
                      .anyMatch(loop -> unit.orElseThrow().needsCleanup(loop.registerBits()))
                  || !Collections.disjoint(wide, function.callees())) {
                wide.add(function.name());
              }
              return rewritten;
            });
    List<Global> globals =
        Stream.concat(
                shared.bodies().globals().stream(),
                unit.stream().flatMap(each -> each.constants().stream()))
            .toList();
    return new Vectorisation(done.withGlobals(globals), List.copyOf(loops), Set.copyOf(wide));
  }

  /**
   * The program with {@code #[vector]} on just the wide functions, which their epilogues look for.
   */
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
    Site site =
        statement
            .site()
            .withAnnotations(statement.site().annotations().with(KnownAnnotation.VECTOR));
    if (statement instanceof ForLoop loop) {
      return loop.withSite(site);
    }
    if (statement instanceof Statement.If branch) {
      return new Statement.If(branch.condition(), branch.then(), branch.otherwise(), site);
    }
    return statement instanceof Statement.Assign assign
        ? new Statement.Assign(assign.target(), assign.value(), site)
        : statement;
  }

  static boolean isVectorLoop(Statement statement) {
    return statement.site().has(KnownAnnotation.VECTOR)
        && (statement.isQuantified() || statement.isRunTimeFor());
  }

  private static boolean hasVectorLoop(Function function) {
    return Statement.flatten(function.body()).stream().anyMatch(Vectorisation::isVectorLoop);
  }

  private static Function marked(Function function, boolean isWide) {
    Site site = function.site();
    if (isWide == site.has(KnownAnnotation.VECTOR)) {
      return function;
    }
    Annotations annotations =
        isWide
            ? site.annotations().with(KnownAnnotation.VECTOR)
            : site.annotations().without(KnownAnnotation.VECTOR);
    return function.withAnnotations(annotations);
  }

  private record Shared(
      LoopBodies bodies,
      InlineValues values,
      LiveVectors live,
      Optional<VectorUnit> unit,
      Target target,
      Reporter reporter) {}

  /** Rewrites the vector loops of one function. */
  private static final class Loops implements Rewriter {
    private final Function function;
    private final Shared shared;
    private final List<VectorLoop> loops;
    private final Liveness liveness;

    Loops(Function function, Shared shared, List<VectorLoop> loops) {
      this.function = function;
      this.shared = shared;
      this.loops = loops;
      this.liveness = new Liveness(function);
    }

    @Override
    public void statement(Statement statement, List<Statement> out) {
      Optional<Statement> unreached = shared.values().ifUnreached(statement);
      if (!isVectorLoop(statement) || unreached.isPresent()) {
        unreached.ifPresent(out::add);
        out.add(statement.map(this));
        return;
      }
      CodeBuffer code =
          new CodeBuffer(statement.site(), Type.Word.of(shared.target().pointerBits()));
      try {
        rewrite(statement, code);
      } catch (Refusal refusal) {
        shared.reporter().report(refusal.diagnostic());
      }
      out.addAll(code.statements());
    }

    private void rewrite(Statement statement, CodeBuffer out) {
      if (shared.unit().isEmpty()) {
        throw new Refusal(
            statement
                .site()
                .diagnostic(Code.NOT_VECTORISABLE, "this target has no vector instructions")
                .cure("remove `#[vector]`"));
      }
      if (!statement.isQuantified()) {
        LoopVectoriser vectoriser = vectoriser(statement, liveness.after(statement));
        shared
            .values()
            .forEachCopy(
                statement,
                (values, copy) -> vectoriser.loop((ForLoop) statement.map(values), copy),
                out);
        return;
      }
      requireRunTimeLoop(statement);
      QuantifiedStatements.Copies copies =
          (loop, content, inner) -> {
            LoopVectoriser vectoriser = vectoriser(statement, readAround(statement));
            shared
                .values()
                .forEachCopy(
                    statement,
                    (values, copy) -> content.add((Quantified) loop.map(values), vectoriser, copy),
                    inner);
          };
      new QuantifiedStatements(statement.withBlocks(this::block), copies).rewrite(out);
    }

    /** A condition with a match is several statements at one place, and any of them will do. */
    private void requireRunTimeLoop(Statement statement) {
      List<Quantified> quantified = new ArrayList<>();
      Statement.walk(
          function.body(),
          each -> {
            if (each.site().span().equals(statement.site().span())) {
              quantified.addAll(each.quantifiedLoops());
            }
          });
      if (quantified.stream().allMatch(each -> each.loop().isUnrolled())) {
        throw new Refusal(
            statement
                .site()
                .diagnostic(
                    Code.NOT_VECTORISABLE,
                    "this quantified loop is unrolled, so it has no iterations to run at once")
                .cure(
                    "run a `reg` word over a range or an array in memory, or remove `#[vector]`"));
      }
    }

    /**
     * All that a quantified loop's statement may hand on to other code, or to its own next round.
     */
    private Set<Variable> readAround(Statement statement) {
      if (!Statement.exits(List.of(statement)).isEmpty()) {
        return function.variables();
      }
      Set<Variable> read = new HashSet<>(liveness.after(statement));
      statement.blocks().forEach(block -> read.addAll(Effects.within(block).reads()));
      // The place that receives the answer is found after the loop.
      statement.targets().stream()
          .flatMap(target -> target.operands().stream())
          .forEach(index -> index.forEachVariable(read::add));
      Expr condition = statement.inputs().get(0);
      if (statement instanceof Statement.While
          || !((condition instanceof Expr.Conditional answer ? answer.condition() : condition)
              instanceof Quantified)) {
        read.addAll(Effects.within(statement).reads());
      }
      return read;
    }

    private LoopVectoriser vectoriser(Statement statement, Set<Variable> readLater) {
      int free = shared.target().allocatable(Bank.VECTOR).size() - shared.live().around(statement);
      return new LoopVectoriser(
          function,
          shared.bodies(),
          shared.unit().orElseThrow(),
          free,
          readLater::contains,
          loops::add);
    }
  }
}
