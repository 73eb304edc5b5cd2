package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.ir.visitors.ExpandedVisitor;

/** The statements of an inlined body, without the blocks that its exits leave. */
final class InlinedBody implements ExpandedVisitor<Optional<Statement.Exit>> {
  private static final int MOST_STATEMENTS = 4096;

  private final List<Statement> straight = new ArrayList<>();

  /** Gives only assignments, operations, branches and loops. */
  static List<Statement> of(List<Statement> body) {
    InlinedBody line = new InlinedBody();
    Optional<Statement.Exit> exit = line.block(body);
    if (exit.isPresent()) {
      throw refusal(exit.get());
    }
    List<Statement> straight = Statement.flatten(line.straight);
    if (straight.size() > MOST_STATEMENTS) {
      throw Refusals.unsupported(
          straight.get(MOST_STATEMENTS).site(),
          "more than %d statements after inlining".formatted(MOST_STATEMENTS),
          "split it into two loops");
    }
    return line.straight;
  }

  private static Refusal refusal(Statement.Exit exit) {
    return Refusals.unsupported(
        exit.site(),
        "a `break`",
        "search with `for any`, and then run the loop up to the element that it finds");
  }

  /** Adds the statements that run, and gives the exit that leaves the block, if any does. */
  private Optional<Statement.Exit> block(List<Statement> block) {
    for (Statement statement : block) {
      Optional<Statement.Exit> exit = statement.accept(this);
      if (exit.isPresent()) {
        return exit;
      }
    }
    return Optional.empty();
  }

  @Override
  public Optional<Statement.Exit> visitAssign(Statement.Assign assign) {
    straight.add(assign);
    return Optional.empty();
  }

  @Override
  public Optional<Statement.Exit> visitOperation(Statement.Operation operation) {
    straight.add(operation);
    return Optional.empty();
  }

  @Override
  public Optional<Statement.Exit> visitReset(Statement.Reset reset) {
    return Optional.empty();
  }

  @Override
  public Optional<Statement.Exit> visitExit(Statement.Exit exit) {
    return Optional.of(exit);
  }

  @Override
  public Optional<Statement.Exit> visitLabelled(Statement.Labelled block) {
    // The block with the annotation stands for the loop itself.
    boolean isLoop = block.site().has(KnownAnnotation.VECTOR);
    List<Statement> body = isLoop ? block.body() : withoutExits(block.body(), block.label());
    return block(body).filter(exit -> isLoop || !exit.label().equals(block.label()));
  }

  /**
   * Reads {@code if c { continue; } rest} as {@code if c { } else { rest }}, where that is easy.
   */
  private static List<Statement> withoutExits(List<Statement> block, Statement.Label end) {
    int at = Iterables.indexOf(block, each -> Statement.exits(List.of(each)).contains(end));
    if (at < 0) {
      return block;
    }
    List<Statement> done = new ArrayList<>(block.subList(0, at));
    List<Statement> rest = block.subList(at + 1, block.size());
    Statement first = block.get(at);
    if (first instanceof Statement.Exit) {
      return done;
    }
    if (first instanceof Statement.While
        || !(rest.isEmpty()
            || (first instanceof Statement.If
                && first.blocks().stream().anyMatch(InlinedBody::leaves)))) {
      return block;
    }
    done.add(
        first.withBlocks(
            side ->
                withoutExits(
                    leaves(side) ? side : Stream.concat(side.stream(), rest.stream()).toList(),
                    end)));
    return done;
  }

  private static boolean leaves(List<Statement> block) {
    return Iterables.getLast(block, null) instanceof Statement.Exit;
  }

  @Override
  public Optional<Statement.Exit> visitIf(Statement.If branch) {
    return control(branch);
  }

  @Override
  public Optional<Statement.Exit> visitWhile(Statement.While loop) {
    return control(loop);
  }

  private Optional<Statement.Exit> control(Statement statement) {
    if (statement instanceof Statement.If && !Statement.exits(List.of(statement)).isEmpty()) {
      throw Refusals.unsupported(
          statement.site(),
          "a branch that leaves a loop or an iteration",
          "choose with a conditional move, or search with `for any` first");
    }
    straight.add(statement.withBlocks(InlinedBody::of));
    return Optional.empty();
  }

  @Override
  public Optional<Statement.Exit> visitCall(Statement.Call call) {
    throw Refusals.unsupported(
        call.site(),
        "a call of `%s`, which is not inline".formatted(call.callee()),
        "make it an `inline fn`, or mark the call `#[inline]`");
  }

  /** By variable that is written, what the statements add to it, if they only add constants. */
  static Map<Variable, Optional<Long>> steps(List<Statement> straight) {
    Map<Variable, Optional<Long>> steps = new HashMap<>();
    for (Statement statement : straight) {
      for (Variable variable : Effects.within(statement).overwrites()) {
        Optional<Long> before = steps.getOrDefault(variable, Optional.of(0L));
        steps.put(variable, before.flatMap(sum -> step(statement, variable).map(own -> sum + own)));
      }
    }
    return steps;
  }

  private static Optional<Long> step(Statement statement, Variable target) {
    if (!(statement instanceof Statement.Assign assign
        && target.type() instanceof Type.Word word
        && word.bits() <= Long.SIZE)) {
      return Optional.empty();
    }
    Sum<Object> sum =
        Sum.of(
            assign.value(),
            word.bits(),
            part -> Sum.term(part instanceof Place.Var whole ? whole.variable() : part));
    return sum.terms().equals(Map.of(target, 1L))
        ? Optional.of(sum.constant() << -word.bits() >> -word.bits())
        : Optional.empty();
  }
}
