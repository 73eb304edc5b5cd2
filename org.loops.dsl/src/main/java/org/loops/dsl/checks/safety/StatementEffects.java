package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/**
 * Runs blocks on lists of paths. It consumes the paths that it gets, and returns those that reach
 * the end.
 */
final class StatementEffects implements LoopEffects.Blocks {
  private final Exploration exploration;
  private final Valuation valuation;
  private final Jumps jumps;
  private final OperationEffects operations;
  private final PatternEffects patterns;
  private final LoopEffects loops;
  private final QuantifierEffects quantifiers;
  private final CallEffects calls;

  StatementEffects(
      Program program, boolean needsAlignment, Exploration exploration, Valuation valuation) {
    this.exploration = exploration;
    this.valuation = valuation;
    this.jumps = new Jumps(exploration);
    this.operations = new OperationEffects(exploration, valuation);
    this.patterns = new PatternEffects(exploration, valuation);
    this.loops = new LoopEffects(exploration, valuation, jumps, this);
    this.quantifiers = new QuantifierEffects(exploration, valuation, jumps, loops, this);
    this.calls = new CallEffects(program, needsAlignment, exploration, valuation, this);
  }

  @Override
  public List<AbstractState> run(List<Statement> block, List<AbstractState> paths) {
    List<AbstractState> current = paths;
    for (int index = 0; index < block.size() && !current.isEmpty(); index++) {
      exploration.at(block.get(index).site());
      current = exploration.limitPaths(run(block.get(index), current));
    }
    return current;
  }

  private List<AbstractState> run(Statement statement, List<AbstractState> paths) {
    if (statement instanceof Statement.Assign assign) {
      return assign.isQuantified()
          ? answer(assign, paths)
          : each(paths, path -> assign(assign, path));
    } else if (statement instanceof Statement.Operation operation) {
      return each(paths, path -> operations.run(operation, path));
    } else if (statement instanceof Statement.If branch) {
      return branch(
          branch,
          test(branch.condition(), paths, isLazy(branch)),
          branch.then(),
          branch.otherwise());
    } else if (statement instanceof Statement.Call call) {
      return each(
          calls.isShort(call) ? paths : joined(statement, paths), path -> calls.run(call, path));
    } else if (statement instanceof Statement.While loop) {
      return loops.run(loop, paths);
    } else if (statement instanceof Statement.For loop) {
      return each(joined(statement, paths), path -> loops.run(loop, path));
    } else if (statement instanceof CountedLoop loop) {
      return each(joined(statement, paths), path -> loops.run(loop, path));
    } else if (statement instanceof ForEach loop) {
      return each(joined(statement, paths), path -> loops.run(loop, path));
    } else if (statement instanceof BitMatch match) {
      Sides sides = new Sides();
      paths.forEach(path -> sides.addAll(patterns.match(match, path)));
      BitMatch.Branches branches =
          match.branches().orElse(new BitMatch.Branches(List.of(), List.of()));
      return branch(match, sides, branches.then(), branches.otherwise());
    } else if (statement instanceof Statement.Labelled block) {
      return exploration.union(run(block.body(), paths), jumps.arrive(block.label()));
    } else if (statement instanceof Statement.Exit exit) {
      jumps.add(exit.label(), paths);
      return List.of();
    } else if (statement instanceof Statement.Assert assertion) {
      return demand(assertion, paths);
    } else if (statement instanceof BitBuild build) {
      paths.forEach(path -> patterns.build(build, path));
    } else if (statement instanceof Statement.Reset reset) {
      paths.forEach(path -> valuation.places.erase(reset.target().variable(), path));
    } else if (statement instanceof Statement.StaticCheck check
        && !test(check.condition(), paths, false).no().isEmpty()) {
      throw new Refusal(check.complaint());
    }
    return paths;
  }

  private List<AbstractState> each(
      List<AbstractState> paths, Function<AbstractState, List<AbstractState>> step) {
    if (paths.size() == 1) {
      return step.apply(paths.get(0));
    }
    exploration.spend(paths.size());
    List<AbstractState> all = new ArrayList<>();
    paths.forEach(path -> all.addAll(step.apply(path)));
    return all;
  }

  private static boolean isLazy(Statement statement) {
    return !statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }

  private List<AbstractState> joined(Statement next, List<AbstractState> paths) {
    return paths.size() > 1 ? exploration.merged(exploration.dead.dropBefore(next, paths)) : paths;
  }

  private List<AbstractState> branch(
      Statement whole, Sides sides, List<Statement> then, List<Statement> otherwise) {
    List<AbstractState> first = run(then, exploration.limitPaths(sides.yes()));
    List<AbstractState> second = run(otherwise, exploration.limitPaths(sides.no()));
    if (first.size() + second.size() > 1) {
      exploration.dead.dropAfter(whole, first);
      exploration.dead.dropAfter(whole, second);
    }
    return exploration.union(first, second);
  }

  private List<AbstractState> assign(Statement.Assign assign, AbstractState path) {
    Place target = assign.target();
    if (assign.value() instanceof Expr.Conditional choice
        && !(choice.type() instanceof Type.Word word && !word.equals(target.type()))) {
      return operations.assign(target, valuation.outcomes(choice, path), path);
    }
    valuation.places.write(target, valuation.valueAt(target.type(), assign.value(), path), path);
    return List.of(path);
  }

  /** An assignment of a quantified loop's answer. */
  private List<AbstractState> answer(Statement.Assign assign, List<AbstractState> paths) {
    Expr.Conditional choice = (Expr.Conditional) assign.value();
    return branch(
        assign,
        test(choice.condition(), paths, isLazy(assign)),
        List.of(new Statement.Assign(assign.target(), choice.then(), assign.site())),
        List.of(new Statement.Assign(assign.target(), choice.otherwise(), assign.site())));
  }

  private List<AbstractState> demand(Statement.Assert assertion, List<AbstractState> paths) {
    Sides sides = test(assertion.condition(), paths, false);
    if (!sides.no().isEmpty()) {
      exploration.alarm(
          Code.MAY_FAIL_ASSERTION,
          assertion.site().span(),
          () ->
              "the assertion `%s` may fail%s"
                  .formatted(
                      assertion.label(), Witness.of(assertion.condition(), sides.no().get(0))));
    }
    return sides.yes().isEmpty() ? sides.no() : sides.yes();
  }

  /** If {@code lazy}, a condition with a quantified loop stops as soon as the answer is known. */
  @Override
  public Sides test(Expr condition, List<AbstractState> paths, boolean lazy) {
    return condition.contains(Quantified.class::isInstance)
        ? inParts(condition, paths, lazy)
        : atOnce(condition, paths);
  }

  private Sides atOnce(Expr condition, List<AbstractState> paths) {
    Sides sides = new Sides();
    paths.forEach(
        path -> sides.addAll(exploration.split(valuation.formula(condition, path), path)));
    return sides;
  }

  private Sides inParts(Expr condition, List<AbstractState> paths, boolean lazy) {
    if (condition instanceof Quantified loop) {
      return paths.isEmpty()
          ? new Sides()
          : quantifiers.test(loop, exploration.merged(paths).get(0), lazy);
    }
    if (condition instanceof Expr.Unary not) {
      return inParts(not.operand(), paths, lazy).negated();
    }
    if (!(condition instanceof Expr.Binary node && node.operandType() instanceof Type.Bool)) {
      return atOnce(condition, paths);
    }
    Sides left = inParts(node.left(), paths, lazy);
    Sides result = new Sides();
    for (boolean first : List.of(true, false)) {
      List<AbstractState> here = exploration.limitPaths(left.on(first));
      if (node.op() == (first ? BinaryOp.OR : BinaryOp.AND)) {
        result.on(first).addAll(lazy ? here : inParts(node.right(), here, false).both());
      } else {
        Sides right = inParts(node.right(), here, lazy);
        boolean flips =
            node.op() == (first ? BinaryOp.NOT_EQUAL : BinaryOp.EQUAL)
                || (first && node.op() == BinaryOp.XOR);
        result.addAll(flips ? right.negated() : right);
      }
    }
    return result;
  }
}
