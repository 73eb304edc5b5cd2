package org.loops.dsl.flow;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.Statement;

/**
 * Carries a state through expanded code in the order of execution, and round each loop until it
 * settles. A subclass says what a statement does to a state, and how two states meet.
 *
 * @param <S> a mutable state, with a meaningful {@code equals}
 */
public abstract class ForwardFlow<S> {
  /** How a loop last settled. Another visit from the same state would only repeat it. */
  private record Visit<S>(S head, Optional<S> end, boolean hasExits) {}

  private final Map<Statement.Label, S> atLabels = new HashMap<>();
  private final Map<Statement.Label, Statement> labelledBlocks = new HashMap<>();
  private final IdentityHashMap<Statement, Visit<S>> visits = new IdentityHashMap<>();
  private int exitsTaken;

  protected abstract S copy(S state);

  /** Applies a statement that has no blocks. */
  protected abstract void step(Statement statement, S state);

  /** Weakens {@code state} to what also holds in {@code other}, where paths meet at a statement. */
  protected abstract void meet(S state, S other, Statement at);

  /** The condition of an {@code if} or a {@code while} has turned out true or false. */
  protected void assume(Statement test, boolean holds, S state) {}

  /** A head start from the last visit, so that nesting does not multiply the rounds. */
  protected void resume(S entry, S settled, Statement.While loop) {
    meet(entry, settled, loop);
  }

  /** The state at the end of the block, if the end can be reached. */
  public final Optional<S> through(List<Statement> block, S start) {
    Optional<S> state = Optional.of(start);
    for (Statement statement : block) {
      state = through(statement, state.get());
      if (state.isEmpty()) {
        break;
      }
    }
    return state;
  }

  private Optional<S> through(Statement statement, S state) {
    if (statement instanceof Statement.If branch) {
      S otherwise = copy(state);
      assume(branch, true, state);
      assume(branch, false, otherwise);
      return met(through(branch.then(), state), through(branch.otherwise(), otherwise), branch);
    }
    if (statement instanceof Statement.While loop) {
      return through(loop, state);
    }
    if (statement instanceof Statement.Labelled block) {
      labelledBlocks.put(block.label(), block);
      Optional<S> end = through(block.body(), state);
      return met(end, Optional.ofNullable(atLabels.remove(block.label())), block);
    }
    if (statement instanceof Statement.Exit exit) {
      exitsTaken++;
      S earlier = atLabels.putIfAbsent(exit.label(), state);
      if (earlier != null) {
        meet(earlier, state, labelledBlocks.get(exit.label()));
      }
      return Optional.empty();
    }
    step(statement, state);
    return Optional.of(state);
  }

  private Optional<S> through(Statement.While loop, S head) {
    // What a meeting drops anyway must not look like a change, and cost a round.
    meet(head, copy(head), loop);
    Visit<S> last = visits.get(loop);
    if (last != null) {
      resume(head, last.head(), loop);
      if (!last.hasExits() && head.equals(last.head())) {
        return last.end().map(this::copy);
      }
    }
    int exitsBefore = exitsTaken;
    Optional<S> end = settle(loop, head);
    visits.put(loop, new Visit<>(head, end.map(this::copy), exitsTaken > exitsBefore));
    return end;
  }

  private Optional<S> settle(Statement.While loop, S head) {
    while (true) {
      Optional<S> tested = through(loop.before(), copy(head));
      if (tested.isEmpty()) {
        return tested;
      }
      S staying = copy(tested.get());
      assume(loop, true, staying);
      S assumed = copy(head);
      through(loop.body(), staying).ifPresent(end -> meet(head, end, loop));
      if (head.equals(assumed)) {
        assume(loop, false, tested.get());
        return tested;
      }
    }
  }

  private Optional<S> met(Optional<S> one, Optional<S> other, Statement at) {
    if (one.isPresent() && other.isPresent()) {
      meet(one.get(), other.get(), at);
    }
    return one.isPresent() ? one : other;
  }
}
