package org.loops.dsl.webs;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * Gives each life of a variable a variable of its own, so that it can have its own register or its
 * own bytes of the frame. Every whole write starts a new life, and lives that are live where paths
 * meet become one.
 *
 * <pre>
 * x = 1; y = x; x = 2; if c { x = 3; } z = x;   becomes
 * x1 = 1; y = x1; x2 = 2; if c { x2 = 3; } z = x2;
 * </pre>
 */
public final class Webs {
  /** Wherever paths part or meet, this pass and each later one work on every live variable. */
  private static final long MAX_LIVE_AT_BRANCHES = 20_000_000;

  private final Liveness liveness;
  private final Map<Variable, Variable> current = new HashMap<>();
  private final Map<Variable, Variable> mergedInto = new HashMap<>();
  private final Map<Statement.Label, Join> joins = new HashMap<>();
  private final Set<Variable> updatedInPlace = new HashSet<>();
  private boolean reachable = true;

  private final Rewriter naming =
      new Rewriter() {
        @Override
        public Variable variable(Variable variable) {
          return current.getOrDefault(variable, variable);
        }

        @Override
        public Place target(Place target) {
          if (target instanceof Place.Var whole && !updatedInPlace.contains(whole.variable())) {
            current.put(whole.variable(), whole.variable().copy());
          }
          return target.map(this);
        }

        @Override
        public void statement(Statement statement, List<Statement> out) {
          out.add(renamed(statement));
        }
      };

  /** A place where paths meet, with the life that each live variable has there. */
  private final class Join {
    private final Set<Variable> live;
    private final Map<Variable, Variable> lives = new HashMap<>();
    private boolean reached;

    Join(Set<Variable> live) {
      this.live = live;
    }

    /** Adds the current path to those that meet here. */
    Join enter() {
      if (reachable) {
        reached = true;
        for (Variable variable : live) {
          Variable life = naming.variable(variable);
          merge(lives.computeIfAbsent(variable, key -> life), life);
        }
      }
      return this;
    }

    /** The walk goes on from here. */
    void resume() {
      current.putAll(lives);
      reachable = reached;
    }
  }

  private Webs(Function function) {
    liveness = new Liveness(function);
    requireFewLiveAtBranches(function);
  }

  public static Program split(Program program, Reporter reporter) {
    return program.attemptEach(reporter, Webs::split);
  }

  private static Function split(Function function) {
    Webs webs = new Webs(function);
    Function named = function.map(webs.naming);
    return webs.mergedInto.isEmpty()
        ? named
        : named.map(
            new Rewriter() {
              @Override
              public Variable variable(Variable life) {
                return webs.find(life);
              }
            });
  }

  private void requireFewLiveAtBranches(Function function) {
    long live = 0;
    for (Statement statement : Statement.flatten(function.body())) {
      live += statement.blocks().isEmpty() ? 0 : liveness.after(statement).size();
      if (live > MAX_LIVE_AT_BRANCHES) {
        throw tooManyLive(statement.site());
      }
    }
  }

  private static Refusal tooManyLive(Site site) {
    String limit = String.format(Locale.ROOT, "%,d live variables", MAX_LIVE_AT_BRANCHES);
    String message = "inlining and unrolling go past the limit of %s, summed over the branches";
    return site.refusal(Code.LIMIT_EXCEEDED, message.formatted(limit))
        .cure("use a run-time loop, or a function that is not `inline`");
  }

  private Statement renamed(Statement statement) {
    if (statement instanceof Statement.If branch) {
      return branch(branch);
    } else if (statement instanceof Statement.While loop) {
      return loop(loop);
    } else if (statement instanceof Statement.Exit exit) {
      joins.get(exit.label()).enter();
      reachable = false;
      return exit;
    }
    return statement.blocks().isEmpty() ? simple(statement) : block((Statement.Labelled) statement);
  }

  private Statement branch(Statement.If branch) {
    Expr condition = naming.expr(branch.condition());
    Join start = new Join(liveness.atSecondBlock(branch)).enter();
    List<Statement> then = naming.block(branch.then());
    Join end = new Join(liveness.after(branch)).enter();
    start.resume();
    List<Statement> otherwise = naming.block(branch.otherwise());
    end.enter().resume();
    return new Statement.If(condition, then, otherwise, branch.site());
  }

  private Statement loop(Statement.While loop) {
    Join head = new Join(liveness.before(loop)).enter();
    List<Statement> before = naming.block(loop.before());
    Expr condition = naming.expr(loop.condition());
    Join end = new Join(liveness.after(loop)).enter();
    List<Statement> body = naming.block(loop.body());
    head.enter();
    end.resume();
    return loop.with(before, condition, body);
  }

  private Statement block(Statement.Labelled block) {
    Join end = new Join(liveness.after(block));
    joins.put(block.label(), end);
    Statement renamed = block.map(naming);
    end.enter().resume();
    return renamed;
  }

  private Statement simple(Statement statement) {
    // `s += 1` on a word in the frame is one instruction only if `s` stays where it is.
    updatedInPlace.clear();
    statement.effects().forEachRead(this::keepIfInFrame);
    return statement.map(naming);
  }

  private void keepIfInFrame(Variable read) {
    if (read.storage() == Storage.STACK && !read.isArray()) {
      updatedInPlace.add(read);
    }
  }

  private void merge(Variable one, Variable other) {
    if (find(one) != find(other)) {
      mergedInto.put(find(other), find(one));
    }
  }

  private Variable find(Variable life) {
    Variable root = life;
    while (mergedInto.containsKey(root)) {
      root = mergedInto.get(root);
    }
    for (Variable step = life; step != root; ) {
      step = mergedInto.put(step, root);
    }
    return root;
  }
}
