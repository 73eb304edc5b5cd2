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
final class CallFrame implements Statement.Visitor<Void> {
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

  /** Shows the outcome of a branch of the running statement, and returns it. */
  boolean branches(boolean taken) {
    return interpreter.leakage.branch(site.span(), taken);
  }

  Refusal stop(Code code, String message) {
    return site.refusal(code, message);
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

  /** The same for a loop's body. The first iteration is 0. */
  void iteration(long iteration, List<Statement> body) {
    interpreter.beginIteration(iteration, site.span());
    run(site, body);
  }

  private void run(Site owner, List<Statement> block) {
    interpreter.spend(1, owner.span());
    store.show(owner);
    for (Statement statement : block) {
      site = statement.site();
      interpreter.spend(1, site.span());
      store.show(site);
      statement.accept(this);
      store.show(statement.site());
    }
    store.show(owner);
    site = owner;
  }

  @Override
  public Void visitAssign(Statement.Assign assign) {
    store.write(assign.target(), expressions.value(assign.value()));
    return null;
  }

  @Override
  public Void visitOperation(Statement.Operation operation) {
    new OperationRunner(this, operation).run();
    return null;
  }

  @Override
  public Void visitCall(Statement.Call call) {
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
    return null;
  }

  @Override
  public Void visitReset(Statement.Reset reset) {
    store.erase(reset.target());
    return null;
  }

  @Override
  public Void visitAssert(Statement.Assert assertion) {
    new Assertions(this, assertion).run();
    return null;
  }

  @Override
  public Void visitStaticCheck(Statement.StaticCheck check) {
    if (!expressions.holds(check.condition())) {
      throw new Refusal(check.complaint());
    }
    return null;
  }

  @Override
  public Void visitIf(Statement.If branch) {
    block(branches(expressions.holds(branch.condition())) ? branch.then() : branch.otherwise());
    return null;
  }

  @Override
  public Void visitWhile(Statement.While loop) {
    loops.run(loop);
    return null;
  }

  @Override
  public Void visitFor(Statement.For loop) {
    loops.run(loop);
    return null;
  }

  @Override
  public Void visitCountedLoop(CountedLoop loop) {
    loops.run(loop);
    return null;
  }

  @Override
  public Void visitForEach(ForEach loop) {
    loops.run(loop);
    return null;
  }

  @Override
  public Void visitBitMatch(BitMatch match) {
    new Matches(this, match).run();
    return null;
  }

  @Override
  public Void visitBitBuild(BitBuild build) {
    new Patterns(this, build.pattern()).build(build);
    return null;
  }

  @Override
  public Void visitLabelled(Statement.Labelled block) {
    try {
      block(block.body());
    } catch (Leaving exit) {
      if (exit.label != block.label()) {
        throw exit;
      }
    }
    return null;
  }

  @Override
  public Void visitExit(Statement.Exit exit) {
    throw new Leaving(exit.label());
  }
}
