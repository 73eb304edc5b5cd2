package org.loops.dsl.memory;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * When each variable that may need bytes of the frame is live, with the statements in source order.
 * A statement reads at one moment and writes at the next.
 */
final class Lifetimes {
  /** The mentions count the instructions that a short displacement would make smaller. */
  record Life(RangeSet<Integer> ranges, int mentions) {}

  private final Liveness liveness;
  private final boolean savesStack;
  private final Map<Variable, RangeSet<Integer>> ranges = new LinkedHashMap<>();
  private final Map<Variable, Integer> mentions = new HashMap<>();
  private final Map<Variable, Integer> liveSince = new HashMap<>();

  /** Live, but without a value so far, and so without a need for bytes. */
  private Set<Variable> empty = new HashSet<>();

  private final Consumer<Variable> mention = this::mention;
  private final Consumer<Variable> end = this::end;
  private int now;

  private Lifetimes(Liveness liveness, boolean savesStack) {
    this.savesStack = savesStack;
    this.liveness = liveness;
  }

  static Map<Variable, Life> of(Function function, Liveness liveness, boolean savesStack) {
    Lifetimes lifetimes = new Lifetimes(liveness, savesStack);
    lifetimes.continueWith(liveness.atEntry());
    lifetimes.block(function.body());
    lifetimes.continueWith(Set.of());
    Map<Variable, Life> lives = new LinkedHashMap<>();
    lifetimes.ranges.forEach(
        (variable, when) ->
            lives.put(variable, new Life(when, lifetimes.mentions.getOrDefault(variable, 0))));
    return lives;
  }

  private void block(List<Statement> block) {
    for (Statement statement : block) {
      List<List<Statement>> nested = statement.blocks();
      if (nested.isEmpty()) {
        step(statement);
        continue;
      }
      if (statement instanceof Statement.While) {
        fillBy(statement);
      }
      continueWith(liveness.before(statement));
      statement.effects().forEachRead(this::mention);
      Set<Variable> emptyBefore = empty;
      empty = new HashSet<>(emptyBefore);
      block(nested.get(0));
      if (nested.size() > 1) {
        Set<Variable> emptyAfterFirst = empty;
        empty = emptyBefore;
        continueWith(liveness.atSecondBlock(statement));
        block(nested.get(1));
        empty.retainAll(emptyAfterFirst);
      }
      continueWith(liveness.after(statement));
    }
  }

  /** What a loop writes may have a value at its head. */
  private void fillBy(Statement loop) {
    if (!savesStack) {
      empty.clear();
    } else if (!empty.isEmpty()) {
      Statement.walk(
          List.of(loop),
          each -> {
            each.effects().forEachRead(empty::remove);
            each.targets().forEach(target -> target.forEachVariable(empty::remove));
          });
    }
  }

  private void step(Statement statement) {
    if (statement instanceof Statement.Reset reset
        && !ranges.containsKey(reset.target().variable())) {
      if (reset.target().variable().storage() != Storage.REG) {
        empty.add(reset.target().variable());
      }
      return;
    }
    now++;
    statement.effects().forEachRead(mention);
    List<Variable> dead = liveness.deaths(statement);
    dead.forEach(end);
    now++;
    for (Place target : statement.targets()) {
      target.forEachVariable(mention);
    }
    dead.forEach(end);
  }

  private void continueWith(Set<Variable> live) {
    now++;
    liveSince.keySet().stream()
        .filter(variable -> !live.contains(variable) || empty.contains(variable))
        .toList()
        .forEach(this::end);
    now++;
    for (Variable variable : live) {
      if (!empty.contains(variable)) {
        begin(variable);
      }
    }
  }

  private void mention(Variable variable) {
    if (variable.storage() != Storage.REG) {
      empty.remove(variable);
      mentions.merge(variable, 1, Integer::sum);
      begin(variable);
    }
  }

  private void begin(Variable variable) {
    if (variable.storage() != Storage.REG && liveSince.putIfAbsent(variable, now) == null) {
      ranges.putIfAbsent(variable, TreeRangeSet.create());
    }
  }

  private void end(Variable variable) {
    Integer since = liveSince.remove(variable);
    if (since != null) {
      ranges.get(variable).add(Range.closed(since, now));
    }
  }
}
