package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Which variables of an expanded function are still needed where. A read counts only if the
 * statement that makes it is needed, so a chain of useless work is dead as a whole. Statements are
 * looked up by identity.
 */
public final class Liveness {
  /** The second block is the {@code else} of a branch, or the body of a loop. */
  private record Around(Set<Variable> before, Set<Variable> second, Set<Variable> after) {}

  private final Map<Statement, Around> compounds = new IdentityHashMap<>();

  /** Has a key for each statement that is needed. */
  private final Map<Statement, List<Variable>> deaths = new IdentityHashMap<>();

  private final Map<Statement.Label, Set<Variable>> atLabels = new HashMap<>();
  private final Set<Variable> atEntry;
  private long neededSoFar;

  public Liveness(Function function) {
    atEntry = through(function.body(), new LinkedHashSet<>(function.returned()));
  }

  public Set<Variable> atEntry() {
    return atEntry;
  }

  /** For a statement with blocks. Before a loop is also at the start of each iteration. */
  public Set<Variable> before(Statement compound) {
    return compounds.get(compound).before();
  }

  /** At the start of the {@code else} of a branch, or of the body of a loop. */
  public Set<Variable> atSecondBlock(Statement compound) {
    return compounds.get(compound).second();
  }

  public Set<Variable> after(Statement compound) {
    return compounds.get(compound).after();
  }

  public boolean isNeeded(Statement statement) {
    return deaths.containsKey(statement);
  }

  /** The variables that a needed statement without blocks mentions, and that are dead after it. */
  public List<Variable> deaths(Statement simple) {
    return deaths.getOrDefault(simple, List.of());
  }

  /** Takes what is live after the block, and may change that set. */
  private Set<Variable> through(List<Statement> block, Set<Variable> after) {
    Set<Variable> live = after;
    for (int index = block.size() - 1; index >= 0; index--) {
      Statement statement = block.get(index);
      if (statement instanceof Statement.If branch) {
        live = through(branch, live);
      } else if (statement instanceof Statement.While loop) {
        live = through(loop, live);
      } else if (statement instanceof Statement.Labelled labelled) {
        atLabels.put(labelled.label(), live);
        live = record(labelled, through(labelled.body(), new LinkedHashSet<>(live)), Set.of(), live);
      } else if (statement instanceof Statement.Exit exit) {
        need(exit, List.of());
        live = new LinkedHashSet<>(atLabels.get(exit.label()));
      } else if (matters(statement, live)) {
        step(statement, live);
      }
    }
    return live;
  }

  private Set<Variable> through(Statement.If branch, Set<Variable> after) {
    long neededBefore = neededSoFar;
    Set<Variable> live = through(branch.then(), new LinkedHashSet<>(after));
    Set<Variable> otherwise = through(branch.otherwise(), new LinkedHashSet<>(after));
    live.addAll(otherwise);
    if (neededSoFar == neededBefore) {
      return after;
    }
    branch.condition().forEachVariable(live::add);
    return record(branch, live, otherwise, after);
  }

  /** Goes on from what an earlier visit found, so that nesting does not multiply the rounds. */
  private Set<Variable> through(Statement.While loop, Set<Variable> after) {
    Set<Variable> head = compounds.containsKey(loop) ? before(loop) : new LinkedHashSet<>();
    Set<Variable> live;
    Set<Variable> body;
    do {
      body = through(loop.body(), new LinkedHashSet<>(head));
      live = new LinkedHashSet<>(body);
      live.addAll(after);
      loop.condition().forEachVariable(live::add);
      live = through(loop.before(), live);
    } while (head.addAll(live));
    return record(loop, head, body, after);
  }

  private Set<Variable> record(Statement compound, Set<Variable> before, Set<Variable> second, Set<Variable> after) {
    need(compound, List.of());
    compounds.put(compound, new Around(before, second, after));
    return new LinkedHashSet<>(before);
  }

  private void need(Statement statement, List<Variable> dying) {
    neededSoFar++;
    deaths.put(statement, dying);
  }

  private void step(Statement statement, Set<Variable> live) {
    List<Variable> dying = new ArrayList<>(2);
    Consumer<Variable> mention =
        variable -> {
          if (!live.contains(variable)) {
            dying.add(variable);
          }
        };
    List<Place> targets = statement.targets();
    List<Expr> inputs = statement.inputs();
    targets.forEach(target -> target.forEachVariable(mention));
    inputs.forEach(input -> input.forEachVariable(mention));
    need(statement, dying.isEmpty() ? List.of() : dying);
    for (int index = targets.size() - 1; index >= 0; index--) {
      if (targets.get(index) instanceof Place.Var whole) {
        live.remove(whole.variable());
      } else {
        targets.get(index).forEachVariable(live::add);
      }
    }
    inputs.forEach(input -> input.forEachVariable(live::add));
  }

  private static boolean matters(Statement statement, Set<Variable> live) {
    for (Place target : statement.targets()) {
      if (target instanceof Place.Memory
          || (target instanceof Place.Named named && live.contains(named.variable()))) {
        return true;
      }
    }
    return statement instanceof Statement.Call
        || (statement instanceof Statement.Operation operation
            && operation.operator().hasSideEffect())
        || statement.site().has("keep");
  }
}
