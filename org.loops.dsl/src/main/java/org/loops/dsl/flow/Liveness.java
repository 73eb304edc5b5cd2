package org.loops.dsl.flow;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Which variables of a function are still needed where. A read counts only if the statement that
 * makes it is needed, so in {@code t = x; u = t;} all three are dead unless {@code u} is live
 * afterwards. Statements are looked up by identity.
 */
public final class Liveness {
  /** What is live around a statement with blocks, as of the latest visit. */
  private static final class Around {
    private Set<Variable> before = Set.of();
    private Set<Variable> second = Set.of();
    private Set<Variable> after = Set.of();

    /** The count of needed statements at its end. An {@code if} that adds none to it is useless. */
    private long neededAfter;
  }

  private final IdentityHashMap<Statement, Around> compounds = new IdentityHashMap<>();
  private final Set<Statement> useless = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Statement, List<Variable>> deaths = new IdentityHashMap<>();
  private final Needed needed;
  private final Set<Variable> atEntry;

  /** What counts as needed even where nothing reads its results. */
  private enum Needed {
    SIDE_EFFECTS,
    BRANCHES_TOO,
    EVERYTHING
  }

  public Liveness(Function function) {
    this(function.body(), function.returned(), Needed.SIDE_EFFECTS, (statement, live) -> {});
  }

  /** As if a branch were needed even where nothing in it is. */
  public static Liveness withAllBranches(Function function) {
    return new Liveness(
        function.body(), function.returned(), Needed.BRANCHES_TOO, (statement, live) -> {});
  }

  /** As if every statement were needed. */
  public static Liveness withAllStatements(Function function) {
    return new Liveness(
        function.body(), function.returned(), Needed.EVERYTHING, (statement, live) -> {});
  }

  private Liveness(
      List<Statement> body,
      List<Variable> atEnd,
      Needed needed,
      BiConsumer<Statement, Set<Variable>> visitor) {
    this.needed = needed;
    VariableSet live = new VariableSet();
    live.addAll(atEnd);
    atEntry = Dataflow.backward(new Transfers(visitor), body, live);
  }

  /** Within a block, after which those variables are live. Every branch is needed. */
  public static Liveness ofBlock(List<Statement> block, Collection<Variable> atEnd) {
    return new Liveness(
        Statement.withOwnLabels(block),
        List.copyOf(atEnd),
        Needed.BRANCHES_TOO,
        (statement, live) -> {});
  }

  /** Within a block, after which nothing is live. Every statement is needed. */
  public static Liveness ofAllIn(List<Statement> block) {
    return new Liveness(
        Statement.withOwnLabels(block), List.of(), Needed.EVERYTHING, (statement, live) -> {});
  }

  /** The variables that a block may read, or write in part, before it overwrites them. */
  public static Set<Variable> exposedIn(List<Statement> block) {
    return ofAllIn(block).atEntry;
  }

  /**
   * Shows each needed assignment, operation, call and test what is live after it. One in a loop is
   * seen again as that set grows.
   */
  public static Liveness visit(Function function, BiConsumer<Statement, Set<Variable>> visitor) {
    return new Liveness(function.body(), function.returned(), Needed.SIDE_EFFECTS, visitor);
  }

  public Set<Variable> atEntry() {
    return atEntry;
  }

  /** For a statement with blocks. Before a loop is also at the start of each iteration. */
  public Set<Variable> before(Statement compound) {
    return compounds.get(compound).before;
  }

  /** At the start of the {@code else} of a branch, or of the body of a loop. */
  public Set<Variable> atSecondBlock(Statement compound) {
    return compounds.get(compound).second;
  }

  public Set<Variable> after(Statement compound) {
    return compounds.get(compound).after;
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

  private final class Transfers implements FlowAnalysis<VariableSet> {
    private final BiConsumer<Statement, Set<Variable>> visitor;
    private long neededSoFar;

    // Shared by all statements: under the JVM's quick compiler, making a closure is a slow call.
    private final List<Variable> found = new ArrayList<>();
    private final Consumer<Variable> find = found::add;

    Transfers(BiConsumer<Statement, Set<Variable>> visitor) {
      this.visitor = visitor;
    }

    @Override
    public VariableSet copy(VariableSet live) {
      return live.copy();
    }

    @Override
    public void join(VariableSet live, VariableSet other, Statement at) {
      live.include(other);
    }

    @Override
    public void transfer(Statement statement, VariableSet live) {
      List<Place> targets = statement.targets();
      if (needed != Needed.EVERYTHING && !matters(statement, targets, live)) {
        useless.add(statement);
        return;
      }
      need(statement);
      visitor.accept(statement, live);
      found.clear();
      List<Expr> inputs = statement.inputs();
      for (int index = 0; index < inputs.size(); index++) {
        inputs.get(index).forEachVariable(find);
      }
      int reads = found.size();
      for (int index = 0; index < targets.size(); index++) {
        targets.get(index).forEachVariable(find);
      }
      noteDeaths(statement, live);
      write(targets, live);
      for (int index = 0; index < reads; index++) {
        live.add(found.get(index));
      }
    }

    @Override
    public void transfer(FlowEvent event, VariableSet live) {
      if (event instanceof FlowEvent.After end) {
        Around around = around(end.statement());
        around.after = live.copy();
        around.neededAfter = neededSoFar;
      } else if (event instanceof FlowEvent.Branch side) {
        side(side, live);
      } else if (event instanceof FlowEvent.Read read) {
        test(read.statement(), read.value(), live);
      } else if (event instanceof FlowEvent.Before start) {
        finish(start.statement(), live);
      } else if (event instanceof FlowEvent.Iteration iteration) {
        write(iteration.loop().targets(), live);
      } else if (event instanceof FlowEvent.Match outcome && outcome.succeeds()) {
        write(outcome.match().targets(), live);
      } else if (event instanceof FlowEvent.Answer answer) {
        need(answer.loop().loop());
      }
    }

    private void side(FlowEvent.Branch side, VariableSet live) {
      boolean isLoop = side.statement() instanceof Statement.While;
      if (side.holds() == isLoop) {
        around(side.statement()).second = live.copy();
      } else if (isLoop) {
        // What a loop tests stays live for the next test. Adding it now saves a pass over the body.
        read(side.condition(), live);
      }
    }

    private void test(Statement compound, Expr value, VariableSet live) {
      if (!isIdleBranch(compound)) {
        visitor.accept(compound, live);
        read(value, live);
      }
    }

    private void finish(Statement compound, VariableSet live) {
      if (isIdleBranch(compound)) {
        useless.add(compound);
      } else {
        need(compound);
        around(compound).before = live.copy();
      }
    }

    private boolean isIdleBranch(Statement compound) {
      return needed == Needed.SIDE_EFFECTS
          && compound instanceof Statement.If
          && around(compound).neededAfter == neededSoFar;
    }

    private Around around(Statement compound) {
      return compounds.computeIfAbsent(compound, key -> new Around());
    }

    private void need(Statement statement) {
      neededSoFar++;
      if (!useless.isEmpty()) {
        useless.remove(statement);
      }
    }

    private void write(List<Place> targets, Set<Variable> live) {
      for (int index = targets.size() - 1; index >= 0; index--) {
        if (targets.get(index) instanceof Place.Var whole) {
          live.remove(whole.variable());
        } else {
          read(targets.get(index), live);
        }
      }
    }

    private void read(Expr value, Set<Variable> live) {
      int earlier = found.size();
      value.forEachVariable(find);
      for (int index = earlier; index < found.size(); index++) {
        live.add(found.get(index));
      }
    }

    /** Looks among the statement's variables, which are in {@code found}. */
    private void noteDeaths(Statement statement, Set<Variable> live) {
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
  }

  private static boolean matters(Statement statement, List<Place> targets, Set<Variable> live) {
    for (int index = 0; index < targets.size(); index++) {
      if (targets.get(index) instanceof Place.Named named && live.contains(named.variable())) {
        return true;
      }
    }
    // A spill has no target, yet a later unspill reads its slot.
    return statement.effects().clobbersMemory()
        || statement.is(Operator.Kind.SPILL)
        || statement.site().has(KnownAnnotation.KEEP);
  }
}
