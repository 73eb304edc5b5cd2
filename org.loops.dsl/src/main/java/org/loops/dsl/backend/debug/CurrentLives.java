package org.loops.dsl.backend.debug;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Holdings;

/**
 * Finds, in an expanded function, the lives that have the value that the source gives their
 * variables. One that is live has it. After its last use it keeps it up to the next write, but that
 * is known only of a <i>faithful</i> variable, of which no pass has dropped a write.
 */
final class CurrentLives implements FlowAnalysis<Set<Variable>> {
  /**
   * The lives that are current before a statement.
   *
   * @param disturbed those of them that may lose their values once it has stored something
   */
  record Moment(List<Variable> current, Set<Variable> disturbed) {
    static final Moment UNKNOWN = new Moment(List.of(), Set.of());
  }

  private final Function function;
  private final Predicate<Variable> isFaithful;
  private final Slots slots;
  private final SharedBytes arrays;
  private final IdentityHashMap<Statement, Set<Variable>> liveAfter = new IdentityHashMap<>();
  private final IdentityHashMap<Site, Moment> moments = new IdentityHashMap<>();
  private final Moment atEnd;

  CurrentLives(Function function, Predicate<Variable> isFaithful, Slots slots, SharedBytes arrays) {
    this.arrays = arrays;
    this.function = function;
    this.isFaithful = isFaithful;
    this.slots = slots;
    Liveness.visit(function, (statement, live) -> liveAfter.put(statement, Set.copyOf(live)));
    Set<Variable> last =
        Dataflow.forward(this, function.body(), new LinkedHashSet<>(function.parameters()));
    keep(last, Set.copyOf(function.returned()));
    atEnd = new Moment(List.copyOf(last), Set.of());
    liveAfter.clear();
    hideUnfinished();
  }

  Moment at(Site statement, Holdings.Stage stage) {
    return switch (stage) {
      case ENTRY -> new Moment(function.parameters(), Set.of());
      case RETURN -> atEnd;
      case BEFORE_STORES, AFTER_STORE -> moments.getOrDefault(statement, Moment.UNKNOWN);
    };
  }

  @Override
  public Set<Variable> copy(Set<Variable> current) {
    return new LinkedHashSet<>(current);
  }

  @Override
  public void join(Set<Variable> current, Set<Variable> other, Statement at) {
    current.retainAll(other);
  }

  @Override
  public void transfer(FlowEvent event, Set<Variable> current) {
    if (event instanceof FlowEvent.Read test) {
      transfer(test.statement(), current);
    }
  }

  @Override
  public void transfer(Statement statement, Set<Variable> current) {
    Set<Variable> overwritten = statement.effects().overwrites();
    Set<Variable> mentioned = statement.effects().mentions();
    Set<Variable> after = liveAfter.getOrDefault(statement, Set.of());
    Set<Variable> live = new HashSet<>(Sets.difference(after, overwritten));
    live.addAll(statement.effects().reads());
    keep(current, live);
    List<Variable> before = List.copyOf(current);

    List<Variable> changed = SharedBytes.changedBy(statement);
    Set<Variable> disturbed = new HashSet<>(overwritten);
    for (Variable life : before) {
      boolean isDead = !after.contains(life);
      if ((isDead
              && mentioned.stream().anyMatch(other -> other != life && slots.overlap(life, other)))
          || changed.stream()
              .anyMatch(
                  other ->
                      arrays.mayShare(life, other) && (isDead || !life.isLifeOfSameAs(other)))) {
        disturbed.add(life);
      }
    }
    moments.put(statement.site(), new Moment(before, Set.copyOf(disturbed)));

    current.removeAll(disturbed);
    for (Variable written : isSpill(statement) ? Set.<Variable>of() : overwritten) {
      current.removeIf(written::isLifeOfSameAs);
    }
    for (Place target : statement.targets()) {
      if (target instanceof Place.Named named
          && isShown(named.variable())
          && completes(statement, named, after)) {
        current.add(named.variable());
      }
    }
  }

  /** An array counts from its reset on, and again once the last slice that was taken is back. */
  private boolean completes(Statement statement, Place.Named target, Set<Variable> after) {
    Variable life = target.variable();
    if (target instanceof Place.Var) {
      return life.isArray() || !(statement instanceof Statement.Reset);
    }
    return target instanceof Place.Slice
        && after.stream()
            .noneMatch(other -> arrays.mayShare(life, other) && !life.isLifeOfSameAs(other));
  }

  /** What a dead pointer points to may be another variable by now, unless it is the caller's. */
  private void keep(Set<Variable> current, Set<Variable> live) {
    current.removeIf(
        life ->
            !live.contains(life)
                && !(isFaithful.test(life)
                    && (!life.storage().isPointer() || function.parameters().contains(life))));
  }

  private static boolean isShown(Variable life) {
    return life.isDeclared() && !(life.type() instanceof Type.Bool);
  }

  /** Or an unspill: a copy between two lives of one variable, which are then both current. */
  private static boolean isSpill(Statement statement) {
    return statement instanceof Statement.Assign copy
        && copy.target() instanceof Place.Var to
        && copy.value() instanceof Place.Var from
        && to.variable().isLifeOfSameAs(from.variable());
  }

  /**
   * One statement of the source may have become several, as a bit pattern does. Between its first
   * and its last write of a variable, that has a value which the source never gives it.
   */
  private void hideUnfinished() {
    List<Statement> all = Statement.flatten(function.body());
    for (int first = 0, end = 0; first < all.size(); first = end) {
      Map<Declared, Integer> lastWrites = new HashMap<>();
      for (;
          end < all.size() && all.get(end).site().span().equals(all.get(first).site().span());
          end++) {
        for (Declared written : setBy(all.get(end))) {
          lastWrites.put(written, end);
        }
      }
      Set<Declared> unfinished = new HashSet<>();
      for (int index = first; index < end; index++) {
        if (!unfinished.isEmpty()) {
          moments.computeIfPresent(
              all.get(index).site(),
              (site, moment) ->
                  new Moment(
                      moment.current().stream()
                          .filter(life -> !unfinished.contains(Declared.of(life)))
                          .toList(),
                      moment.disturbed()));
        }
        for (Declared written : setBy(all.get(index))) {
          if (lastWrites.get(written) > index) {
            unfinished.add(written);
          } else {
            unfinished.remove(written);
          }
        }
      }
    }
  }

  private static List<Declared> setBy(Statement statement) {
    return statement instanceof Statement.Reset
        ? List.of()
        : statement.effects().writes().stream().map(Declared::of).toList();
  }
}
