package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.visitors.TypedVisitor;

/** Runs blocks. It consumes the paths that it gets, and returns those that reach the end. */
final class StatementEffects {
  private final Exploration exploration;
  private final LoopEffects loops;

  private final CallEffects calls;
  final ClaimProofs claims;

  StatementEffects(Program program, Exploration exploration) {
    this.exploration = exploration;
    this.loops = new LoopEffects(exploration, this);
    this.calls = new CallEffects(program, exploration, this);
    this.claims = new ClaimProofs(exploration, this);
  }

  List<AbstractState> run(List<Statement> block, List<AbstractState> paths) {
    List<AbstractState> current = paths;
    for (int index = 0; index < block.size() && !current.isEmpty(); index++) {
      exploration.at(block.get(index).site());
      current = exploration.limitPaths(block.get(index).accept(new Transfer(current)));
    }
    return current;
  }

  /** Runs one statement on these paths. */
  private final class Transfer implements TypedVisitor<List<AbstractState>> {
    private final List<AbstractState> paths;

    Transfer(List<AbstractState> paths) {
      this.paths = paths;
    }

    @Override
    public List<AbstractState> visitAssign(Statement.Assign assign) {
      return assign.isQuantified()
          ? answer(assign, paths)
          : each(paths, path -> assign(assign, path));
    }

    @Override
    public List<AbstractState> visitOperation(Statement.Operation operation) {
      return each(paths, path -> new OperationEffects(exploration, path, operation).run());
    }

    @Override
    public List<AbstractState> visitCall(Statement.Call call) {
      return each(calls.isShort(call) ? paths : joined(call, paths), path -> calls.run(call, path));
    }

    @Override
    public List<AbstractState> visitReset(Statement.Reset reset) {
      paths.forEach(path -> path.reset(reset.target().variable()));
      return paths;
    }

    @Override
    public List<AbstractState> visitAssert(Statement.Assert assertion) {
      return claims.run(assertion, paths);
    }

    @Override
    public List<AbstractState> visitStaticCheck(Statement.StaticCheck check) {
      if (!test(check.condition(), paths).no().isEmpty()) {
        throw new Refusal(check.complaint());
      }
      return paths;
    }

    @Override
    public List<AbstractState> visitIf(Statement.If branch) {
      return branch(branch, test(branch.condition(), paths), branch.then(), branch.otherwise());
    }

    @Override
    public List<AbstractState> visitWhile(Statement.While loop) {
      return loops.run(loop, paths);
    }

    @Override
    public List<AbstractState> visitForLoop(ForLoop loop) {
      return each(joined(loop, paths), path -> loops.run(loop, path));
    }

    @Override
    public List<AbstractState> visitLabelled(Statement.Labelled block) {
      return exploration.union(run(block.body(), paths), exploration.jumps.arrive(block.label()));
    }

    @Override
    public List<AbstractState> visitExit(Statement.Exit exit) {
      exploration.jumps.add(exit.label(), paths);
      return List.of();
    }

    @Override
    public List<AbstractState> visitBitMatch(BitMatch match) {
      Sides sides = new Sides();
      paths.forEach(path -> sides.addAll(new PatternEffects(exploration, path).match(match)));
      BitMatch.Branches branches =
          match.branches().orElse(new BitMatch.Branches(List.of(), List.of()));
      return branch(match, sides, branches.then(), branches.otherwise());
    }

    @Override
    public List<AbstractState> visitBitBuild(BitBuild build) {
      paths.forEach(path -> new PatternEffects(exploration, path).build(build));
      return paths;
    }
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
      return exploration
          .on(path)
          .onEach(
              exploration.on(path).cases(choice),
              (value, side) -> exploration.on(side).places().write(target, value));
    }
    exploration
        .on(path)
        .places()
        .write(target, exploration.on(path).valueAt(target.type(), assign.value()));
    return List.of(path);
  }

  /** An assignment of a quantified loop's answer. */
  private List<AbstractState> answer(Statement.Assign assign, List<AbstractState> paths) {
    Expr.Conditional choice = (Expr.Conditional) assign.value();
    return branch(
        assign,
        test(choice.condition(), paths),
        List.of(new Statement.Assign(assign.target(), choice.then(), assign.site())),
        List.of(new Statement.Assign(assign.target(), choice.otherwise(), assign.site())));
  }

  /** A condition that branches at run time is tested part by part, and any other as one formula. */
  Sides test(Expr condition, List<AbstractState> paths) {
    return condition.contains(part -> part instanceof Quantified || loops.isBranch(part))
        ? inParts(condition, paths)
        : atOnce(condition, paths);
  }

  private Sides atOnce(Expr condition, List<AbstractState> paths) {
    Sides sides = new Sides();
    paths.forEach(
        path -> sides.addAll(exploration.split(exploration.on(path).formula(condition), path)));
    return sides;
  }

  private Sides inParts(Expr condition, List<AbstractState> paths) {
    if (condition instanceof Quantified loop) {
      return paths.isEmpty() ? new Sides() : loops.test(loop, exploration.merged(paths).get(0));
    }
    if (condition instanceof Expr.Unary not) {
      return inParts(not.operand(), paths).negated();
    }
    boolean isLazy = condition instanceof Expr.ShortCircuit;
    Expr eager = condition instanceof Expr.ShortCircuit lazy ? lazy.eager() : condition;
    if (!(eager instanceof Expr.Binary node && node.isConnective())) {
      return atOnce(condition, paths);
    }
    boolean decisive = node.op() == BinaryOp.OR;
    Sides left = inParts(node.left(), paths);
    Sides result = new Sides();
    for (boolean first : List.of(true, false)) {
      List<AbstractState> here = exploration.limitPaths(left.on(first));
      if (first == decisive) {
        result.on(first).addAll(isLazy ? here : inParts(node.right(), here).both());
      } else {
        result.addAll(inParts(node.right(), here));
      }
    }
    return result;
  }
}
