package org.loops.dsl.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Which variables of an expanded function are still needed where. A read counts only if the
 * statement that makes it is needed, so a chain of useless work is dead as a whole. Statements are
 * looked up by identity.
 */
public final class Liveness {
  /** The second block is the {@code else} of a branch, or the body of a loop. */
  private record Around(Set<Variable> before, Set<Variable> second, Set<Variable> after) {}

  private final IdentityHashMap<Statement, Around> compounds = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, VariableSet> atTests = new IdentityHashMap<>();

  private final Set<Statement> useless = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Statement, List<Variable>> deaths = new IdentityHashMap<>();

  private final Map<Statement.Label, VariableSet> atLabels = new HashMap<>();
  private final BiConsumer<Statement, Set<Variable>> visitor;
  private final Set<Variable> atEntry;
  private long neededSoFar;

  // Shared by all statements: under the JVM's quick compiler, making a closure is a slow call.
  private final List<Variable> found = new ArrayList<>();
  private final Consumer<Variable> find = found::add;

  public Liveness(Function function) {
    this(function, (statement, live) -> {});
  }

  private Liveness(Function function, BiConsumer<Statement, Set<Variable>> visitor) {
    this.visitor = visitor;
    VariableSet returned = new VariableSet();
    returned.addAll(function.returned());
    atEntry = through(function.body(), returned);
  }

  /**
   * Shows each needed assignment, operation, call and test what is live after it. One in a loop is
   * seen again as that set grows.
   */
  public static void visit(Function function, BiConsumer<Statement, Set<Variable>> visitor) {
    Liveness unused = new Liveness(function, visitor);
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
    return useless.isEmpty() || !useless.contains(statement);
  }

  /**
   * The variables that a needed statement without blocks mentions, and that are dead after it.
   * Words in registers, which are the great majority, are listed only for a call.
   */
  public List<Variable> deaths(Statement simple) {
    return deaths.isEmpty() ? List.of() : deaths.getOrDefault(simple, List.of());
  }

  /** Takes what is live after the block, and may change that set. */
  private VariableSet through(List<Statement> block, VariableSet after) {
    VariableSet live = after;
    for (int index = block.size() - 1; index >= 0; index--) {
      Statement statement = block.get(index);
      if (statement instanceof Statement.If branch) {
        live = through(branch, live);
      } else if (statement instanceof Statement.While loop) {
        live = through(loop, live);
      } else if (statement instanceof Statement.Labelled labelled) {
        atLabels.put(labelled.label(), live);
        live = record(labelled, through(labelled.body(), live.copy()), Set.of(), live);
      } else if (statement instanceof Statement.Exit exit) {
        need(exit);
        live = atLabels.get(exit.label()).copy();
      } else if (matters(statement, live)) {
        step(statement, live);
      } else {
        useless.add(statement);
      }
    }
    return live;
  }

  private VariableSet through(Statement.If branch, VariableSet after) {
    long neededBefore = neededSoFar;
    VariableSet live = through(branch.then(), after.copy());
    VariableSet otherwise = through(branch.otherwise(), after.copy());
    live.include(otherwise);
    if (neededSoFar == neededBefore) {
      useless.add(branch);
      return after;
    }
    visitor.accept(branch, live);
    branch.condition().forEachVariable(live::add);
    return record(branch, live, otherwise, after);
  }

  /** Goes on from what an earlier visit found, so that nesting does not multiply the rounds. */
  private VariableSet through(Statement.While loop, VariableSet after) {
    VariableSet tested = atTests.computeIfAbsent(loop, key -> after.copy());
    tested.include(after);
    loop.condition().forEachVariable(tested::add);
    VariableSet head;
    VariableSet body;
    do {
      head = through(loop.before(), tested.copy());
      body = through(loop.body(), head.copy());
    } while (tested.include(body));
    visitor.accept(loop, tested);
    return record(loop, head, body, after);
  }

  private VariableSet record(
      Statement compound, VariableSet before, Set<Variable> second, VariableSet after) {
    need(compound);
    compounds.put(compound, new Around(before, second, after));
    return before.copy();
  }

  private void need(Statement statement) {
    neededSoFar++;
    if (!useless.isEmpty()) {
      useless.remove(statement);
    }
  }

  private void step(Statement statement, Set<Variable> live) {
    need(statement);
    visitor.accept(statement, live);
    noteDeaths(statement, live);
    List<Place> targets = statement.targets();
    for (int index = targets.size() - 1; index >= 0; index--) {
      if (targets.get(index) instanceof Place.Var whole) {
        live.remove(whole.variable());
      } else {
        read(targets.get(index), live);
      }
    }
    for (Expr input : statement.inputs()) {
      read(input, live);
    }
  }

  private void read(Expr value, Set<Variable> live) {
    found.clear();
    value.forEachVariable(find);
    for (int index = 0; index < found.size(); index++) {
      live.add(found.get(index));
    }
  }

  private void noteDeaths(Statement statement, Set<Variable> live) {
    found.clear();
    statement.forEachMention(find);
    List<Variable> dying = new ArrayList<>(0);
    for (int index = 0; index < found.size(); index++) {
      Variable variable = found.get(index);
      boolean common = variable.storage() == Storage.REG && variable.type() instanceof Type.Word;
      if ((!common || statement instanceof Statement.Call) && !live.contains(variable)) {
        dying.add(variable);
      }
    }
    if (!dying.isEmpty()) {
      deaths.put(statement, dying);
    } else if (!deaths.isEmpty()) {
      deaths.remove(statement);
    }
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
        || statement.site().has(KnownAnnotation.KEEP);
  }
}
