package org.loops.dsl.lowering.vector;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Target;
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
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.CutPoints;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Refusals;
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
    Shared shared =
        new Shared(bodies, values, new LiveVectors(typed), unit, target, reporter, loops, wide);
    UnaryOperator<Function> rewrite = each -> each.map(new Loops(each, shared));
    Program done =
        typed.attemptEach(reporter, each -> hasVectorLoop(each) ? rewrite.apply(each) : each);
    List<Global> globals = new ArrayList<>(bodies.globals());
    unit.ifPresent(each -> globals.addAll(each.constants()));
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
    Annotations others = function.site().annotations().without(KnownAnnotation.VECTOR);
    return function.withAnnotations(isWide ? others.with(KnownAnnotation.VECTOR) : others);
  }

  private record Shared(
      LoopBodies bodies,
      InlineValues values,
      LiveVectors live,
      Optional<VectorUnit> unit,
      Target target,
      Reporter reporter,
      List<VectorLoop> loops,
      Set<String> wide) {}

  /** Rewrites the vector loops of one function. */
  private record Loops(
      Function function, Liveness liveness, Multiset<Variable> reads, Shared shared)
      implements Rewriter {

    Loops(Function function, Shared shared) {
      this(function, new Liveness(function), HashMultiset.create(function.returned()), shared);
      Effects.within(function.body()).forEachRead(reads::add);
    }

    private void note(VectorLoop loop) {
      shared.loops().add(loop);
      if (shared.unit().orElseThrow().needsCleanup(loop.registerBits())) {
        shared.wide().add(function.name());
      }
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
        throw Refusals.notVectorisable(
            statement.site(), "this target has no vector instructions", "remove `#[vector]`");
      }
      int all = shared.target().allocatable(Bank.VECTOR).size();
      int free = all - shared.live().around(statement);
      Set<Variable> readLater =
          statement.isQuantified() ? readAround(statement) : liveness.after(statement);
      LoopVectoriser vectoriser =
          new LoopVectoriser(
              function,
              shared.bodies(),
              shared.unit().get(),
              free,
              all,
              readLater,
              readElsewhere(statement, readLater),
              shared.reporter(),
              this::note);
      InlineValues values = shared.values();
      if (statement.isQuantified()) {
        requireRunTimeLoop(statement.site());
        new QuantifiedStatements(statement.withBlocks(this::block), values, vectoriser)
            .rewrite(out);
      } else {
        values.forEachCopy(
            statement,
            (known, copy) ->
                vectoriser.rewrite((ForLoop) statement.map(known), Optional.empty(), copy),
            out);
      }
    }

    /** One copy of a loop may read what another has left. */
    private Set<Variable> readElsewhere(Statement loop, Set<Variable> readLater) {
      if (loop.isQuantified() || !shared.values().hasOneCopy(loop)) {
        return readLater;
      }
      Multiset<Variable> own = HashMultiset.create();
      Effects.within(loop.blocks().get(0)).forEachRead(own::add);
      return Sets.filter(readLater, each -> reads.count(each) > own.count(each));
    }

    /** A condition with a match is several statements at one place, and any of them will do. */
    private void requireRunTimeLoop(Site site) {
      if (Statement.flatten(function.body()).stream()
          .filter(each -> each.site().span().equals(site.span()))
          .flatMap(each -> each.quantifiedLoops().stream())
          .allMatch(each -> each.loop().isUnrolled())) {
        throw Refusals.notVectorisable(
            site,
            "this quantified loop is unrolled, so it has no iterations to run at once",
            "run a `reg` word over a range or an array in memory, or remove `#[vector]`");
      }
    }

    /** What may be read after one of its loops: by later code, or by the statement itself. */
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
  }
}
