package org.loops.dsl.validator.layout;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.visitors.ExpandedVisitor;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Logic;

/**
 * Follows a {@link Sharing} through an expanded function, along all its paths. In {@code p =
 * a[i:4]; p[0] = 1; a[i:4] = p;} the write makes a word of {@code a} stale, and the last assignment
 * mends it, since both sides are the same bytes. A read of {@code a} in between would be refused.
 *
 * <p>Liveness only says what may be forgotten, which can make a read fail and never pass.
 */
final class SharingCheck implements ExpandedVisitor<Void> {
  private final Logic logic;
  private final Function function;
  private final Liveness liveness;
  private final SharingRules rules;
  private final Map<Statement.Label, List<Sharing>> exits = new HashMap<>();

  /** Empty where no path leads. */
  private Optional<Sharing> state;

  SharingCheck(Logic logic, Function function, SharingRules rules) {
    this.logic = logic;
    this.function = function;
    this.liveness = Liveness.withAllBranches(function);
    this.rules = rules;
    this.state = Optional.of(rules.enter(function, liveness.atEntry()));
  }

  void run() {
    block(function.body());
    state.ifPresent(last -> rules.leave(function, last));
  }

  private void block(List<Statement> block) {
    for (int index = 0; index < block.size() && state.isPresent(); index++) {
      logic.budget().spend(1);
      block.get(index).accept(this);
    }
  }

  private Void simple(Statement statement) {
    Sharing now = state.orElseThrow();
    rules.run(statement, now);
    liveness.deaths(statement).forEach(now::forget);
    return null;
  }

  @Override
  public Void visitAssign(Statement.Assign assign) {
    return simple(assign);
  }

  @Override
  public Void visitOperation(Statement.Operation operation) {
    return simple(operation);
  }

  @Override
  public Void visitCall(Statement.Call call) {
    return simple(call);
  }

  @Override
  public Void visitReset(Statement.Reset reset) {
    return simple(reset);
  }

  @Override
  public Void visitIf(Statement.If branch) {
    Sharing otherwise = test(branch);
    block(branch.then());
    List<Sharing> ends = new ArrayList<>(state.stream().toList());
    state = Optional.of(otherwise);
    block(branch.otherwise());
    return arrive(ends);
  }

  /** Gives a copy of the state, for the other way. */
  private Sharing test(Statement statement) {
    Sharing now = state.orElseThrow();
    rules.run(statement, now);
    if (statement instanceof Statement.If) {
      now.keepOnly(liveness.before(statement));
    }
    return now.copy();
  }

  /** Runs the loop from a head that knows less each time, until an iteration keeps all of it. */
  @Override
  public Void visitWhile(Statement.While loop) {
    Sharing head = state.orElseThrow();
    head.keepOnly(liveness.before(loop));
    Set<Variable> written = Effects.within(loop).writes();
    rules.nameWords(Effects.within(loop).reads(), head);
    head.words().keySet().removeAll(written);
    Map<Statement.Label, Integer> earlierExits = new HashMap<>();
    exits.forEach((label, states) -> earlierExits.put(label, states.size()));
    int newest = logic.variable("now", 1).id();
    while (true) {
      state = Optional.of(head.copy());
      block(loop.before());
      Optional<Sharing> left = state.map(any -> test(loop));
      block(loop.body());
      if (state.isEmpty() || !head.repeat(state.get(), term -> isOlder(term, newest))) {
        state = left;
        return null;
      }
      earlierExits.forEach(
          (label, size) -> exits.get(label).subList(size, exits.get(label).size()).clear());
    }
  }

  private static boolean isOlder(Term term, int newest) {
    return term.id() < newest || term.variables().stream().allMatch(each -> each.id() < newest);
  }

  @Override
  public Void visitLabelled(Statement.Labelled block) {
    exits.put(block.label(), new ArrayList<>());
    block(block.body());
    return arrive(exits.remove(block.label()));
  }

  @Override
  public Void visitExit(Statement.Exit exit) {
    exits.get(exit.label()).add(state.orElseThrow());
    state = Optional.empty();
    return null;
  }

  private Void arrive(List<Sharing> others) {
    for (Sharing other : others) {
      state.ifPresentOrElse(now -> now.join(other), () -> state = Optional.of(other));
    }
    return null;
  }
}
