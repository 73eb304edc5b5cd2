package org.loops.dsl.lowering.vector;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.legality.Refusals;
import org.loops.dsl.lowering.vector.legality.Window;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/** Rewrites the vector loops of one function, and tells a listener what has become of each. */
final class FunctionLoops implements Rewriter {
  /** What the functions of a program share. */
  record Shared(
      LoopBodies bodies,
      InlineValues values,
      LiveVectors live,
      Optional<VectorUnit> unit,
      Target target,
      Reporter reporter) {}

  /** Code for a loop, and its warnings, which count only if it is chosen. */
  private record Trial(List<Statement> code, VectorLoop plan, Reporter reporter) {}

  private final Function function;
  private final Shared shared;
  private final InlineValues values;
  private final Consumer<VectorLoop> listener;
  private final Liveness liveness;
  private final Multiset<Variable> reads;

  FunctionLoops(Function function, Shared shared, Consumer<VectorLoop> listener) {
    this.function = function;
    this.shared = shared;
    this.values = shared.values();
    this.listener = listener;
    this.liveness = new Liveness(function);
    this.reads = HashMultiset.create(function.returned());
    Effects.within(function.body()).forEachRead(reads::add);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    Optional<Statement> unreached = values.ifUnreached(statement);
    Optional<ShortLoop> nest = ShortLoop.around(statement).filter(this::isEverShort);
    if (unreached.isPresent() || !(Vectorisation.isVectorLoop(statement) || nest.isPresent())) {
      unreached.ifPresent(out::add);
      out.add(statement.map(this));
      return;
    }
    CodeBuffer code = buffer(statement);
    try {
      if (nest.isPresent()) {
        values.forEachCopy(statement, (known, copy) -> rewrite(nest.get(), known, copy), code);
      } else {
        rewrite(statement, code);
      }
    } catch (Refusal refusal) {
      shared.reporter().report(refusal.diagnostic());
    }
    out.addAll(code.statements());
  }

  private CodeBuffer buffer(Statement loop) {
    return new CodeBuffer(loop.site(), word());
  }

  private Type.Word word() {
    return Type.Word.of(shared.target().pointerBits());
  }

  private void rewrite(Statement statement, CodeBuffer out) {
    LoopVectoriser vectoriser = vectoriser(statement, shared.reporter(), listener);
    if (statement.isQuantified()) {
      requireRunTimeLoop(statement.site());
      new QuantifiedStatements(statement.withBlocks(this::block), values, vectoriser).rewrite(out);
    } else {
      values.forEachCopy(
          statement,
          (known, copy) -> rewrite((ForLoop) statement.map(known), vectoriser, copy),
          out);
    }
  }

  private static void rewrite(ForLoop loop, LoopVectoriser vectoriser, CodeBuffer out) {
    Consumer<CodeBuffer> code = inner -> vectoriser.rewrite(loop, Optional.empty(), inner);
    Window.of(loop)
        .ifPresentOrElse(
            window -> {
              List<Statement> none = out.block(window::start);
              out.add(
                  new Statement.If(
                      window.hasIterations(), out.block(code), none, out.branchSite()));
            },
            () -> code.accept(out));
  }

  private boolean isEverShort(ShortLoop nest) {
    return shared.unit().isPresent()
        && values.anyCopy(nest.outer(), known -> count(nest, known).isPresent());
  }

  private Optional<Integer> count(ShortLoop nest, Rewriter known) {
    return nest.count(known, shared.unit().orElseThrow().mostIterations());
  }

  /** The inner loop must be a vector loop in its own right, and its errors are the nest's. */
  private void rewrite(ShortLoop nest, Rewriter known, CodeBuffer out) {
    Optional<Trial> alone = trial(nest.inner(), (ForLoop) nest.inner().map(known));
    Optional<Trial> merged =
        alone
            .flatMap(each -> count(nest, known).filter(count -> !fills(count, each.plan())))
            .flatMap(count -> merged(nest, known, count));
    for (Trial chosen : merged.or(() -> alone).stream().toList()) {
      chosen.reporter().diagnostics().forEach(shared.reporter()::report);
      listener.accept(chosen.plan());
      out.addAll(merged.isPresent() ? chosen.code() : List.of(nest.with(chosen.code())));
    }
  }

  private boolean fills(int count, VectorLoop plan) {
    return count * Iterables.getLast(plan.lanes(), 0) >= shared.unit().orElseThrow().registerBits();
  }

  private Optional<Trial> merged(ShortLoop nest, Rewriter known, int count) {
    return new Reporter()
        .attempt(() -> trial(nest.outer(), nest.merged(known, word())))
        .flatMap(trial -> trial)
        .filter(trial -> trial.plan().iterations() > 1)
        // Its warnings would speak of a loop that the source does not call a vector loop.
        .map(trial -> new Trial(trial.code(), nest.describe(trial.plan(), count), new Reporter()));
  }

  /** Vectorises a loop in the place of a statement. Gives nothing if its body has an error. */
  private Optional<Trial> trial(Statement place, ForLoop loop) {
    List<VectorLoop> plans = new ArrayList<>();
    Reporter reporter = new Reporter();
    CodeBuffer code = buffer(loop);
    rewrite(loop, vectoriser(place, reporter, plans::add), code);
    return plans.stream().findAny().map(plan -> new Trial(code.statements(), plan, reporter));
  }

  private LoopVectoriser vectoriser(
      Statement statement, Reporter reporter, Consumer<VectorLoop> plans) {
    if (shared.unit().isEmpty()) {
      throw Refusals.notVectorisable(
          statement.site(), "this target has no vector instructions", "remove `#[vector]`");
    }
    int all = shared.target().allocatable(Bank.VECTOR).size();
    Set<Variable> readLater =
        statement.isQuantified() ? readAround(statement) : liveness.after(statement);
    return new LoopVectoriser(
        function,
        shared.bodies(),
        shared.unit().get(),
        all - shared.live().around(statement),
        all,
        readLater,
        readElsewhere(statement, readLater),
        reporter,
        plans);
  }

  /** One copy of a loop may read what another has left. */
  private Set<Variable> readElsewhere(Statement loop, Set<Variable> readLater) {
    if (loop.isQuantified() || !values.hasOneCopy(loop)) {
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
