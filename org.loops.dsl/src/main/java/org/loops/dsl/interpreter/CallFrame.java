package org.loops.dsl.interpreter;

import java.util.List;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/** One call of a function: runs its statements. */
final class CallFrame {
  private static final int CALLS_SHOWN = 8;

  /** Carries an exit out to its block. */
  private static final class Leaving extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Statement.Label label;

    Leaving(Statement.Label label) {
      super(null, null, false, false);
      this.label = label;
    }
  }

  private final Interpreter interpreter;
  private final Function function;
  private final Store store;
  private final ExpressionEvaluator expressions;
  private final LoopRunner loops;
  private Site site;

  CallFrame(Interpreter interpreter, Function function) {
    this.interpreter = interpreter;
    this.function = function;
    this.site = function.site();
    this.store = new Store(this);
    this.expressions = new ExpressionEvaluator(this);
    this.loops = new LoopRunner(this);
  }

  Interpreter interpreter() {
    return interpreter;
  }

  Store store() {
    return store;
  }

  ExpressionEvaluator expressions() {
    return expressions;
  }

  LoopRunner loops() {
    return loops;
  }

  /** Of the statement that is running. */
  Site site() {
    return site;
  }

  /** The running statement goes that way. */
  boolean branches(boolean way) {
    return interpreter.leakage().branch(site.span(), way);
  }

  Refusal stop(Code code, String message) {
    return new Refusal(site.diagnostic(code, message));
  }

  List<RuntimeValue> run(List<RuntimeValue> arguments) {
    for (int index = 0; index < arguments.size(); index++) {
      Variable parameter = function.parameters().get(index);
      store.write(parameter.at(parameter.declaration()), arguments.get(index));
    }
    run(function.site(), function.body());
    return function.results().stream()
        .map(result -> store.read(result.value()).cutTo(result.type()))
        .toList();
  }

  /** Runs a block of the statement that is running. */
  void block(List<Statement> block) {
    run(site, block);
  }

  /** The same for a loop's body. The first turn is 0. */
  void turn(long turn, List<Statement> body) {
    interpreter.beginTurn(turn, site.span());
    run(site, body);
  }

  private void run(Site owner, List<Statement> block) {
    interpreter.spend(1, owner.span());
    for (Statement statement : block) {
      site = statement.site();
      interpreter.spend(1, site.span());
      execute(statement);
    }
    site = owner;
  }

  private void execute(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      store.write(assign.target(), expressions.value(assign.value()));
    } else if (statement instanceof Statement.Operation operation) {
      new OperationRunner(this, operation).run();
    } else if (statement instanceof Statement.Call call) {
      call(call);
    } else if (statement instanceof Statement.If branch) {
      block(branches(expressions.holds(branch.condition())) ? branch.then() : branch.otherwise());
    } else if (statement instanceof Statement.While loop) {
      loops.run(loop);
    } else if (statement instanceof Statement.For loop) {
      loops.run(loop);
    } else if (statement instanceof CountedLoop loop) {
      loops.run(loop);
    } else if (statement instanceof ForEach loop) {
      loops.run(loop);
    } else if (statement instanceof BitMatch match) {
      new Matches(this, match).run();
    } else if (statement instanceof BitBuild build) {
      new Patterns(this, build.pattern()).build(build);
    } else if (statement instanceof Statement.Reset reset) {
      store.erase(reset.target());
    } else if (statement instanceof Statement.Assert assertion) {
      if (!expressions.holds(assertion.condition())) {
        throw stop(Code.ASSERTION_FAILED, "the assertion `" + assertion.label() + "` fails");
      }
    } else if (statement instanceof Statement.Labelled block) {
      labelled(block);
    } else if (statement instanceof Statement.Exit exit) {
      throw new Leaving(exit.label());
    } else if (statement instanceof Statement.StaticCheck check
        && !expressions.holds(check.condition())) {
      throw new Refusal(check.complaint());
    }
  }

  private void labelled(Statement.Labelled block) {
    try {
      block(block.body());
    } catch (Leaving exit) {
      if (exit.label != block.label()) {
        throw exit;
      }
    }
  }

  private void call(Statement.Call call) {
    List<RuntimeValue> arguments = expressions.values(call.inputs());
    List<RuntimeValue> results;
    try {
      results = interpreter.call(call.callee(), arguments);
    } catch (Refusal stop) {
      throw stop.diagnostic().labels().size() < CALLS_SHOWN
          ? new Refusal(stop.diagnostic().label(site.span(), "in this call"))
          : stop;
    }
    store.write(call.targets(), results);
  }
}
