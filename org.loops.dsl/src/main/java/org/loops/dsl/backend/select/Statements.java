package org.loops.dsl.backend.select;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Arithmetic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.visitors.ExpandedVisitor;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Opcode;

/** Selects one function: its control flow here, and each plain statement by the class for it. */
final class Statements implements ExpandedVisitor<Void> {
  private final Function function;
  private final Builder code;
  private final Liveness liveness;
  private final WordPatterns patterns;
  private final BranchPatterns branches;

  private final Calls calls;

  private final Map<Statement.Label, BlockBuilder> labels = new HashMap<>();

  /** What the straight code just before has set to a constant. */
  private Map<Variable, Expr> constants = new HashMap<>();

  /** The loops around the statement at hand, the innermost first. */
  private final Deque<Block.Loop> loops = new ArrayDeque<>();

  private final IdentityHashMap<Statement, Integer> loopNumbers = new IdentityHashMap<>();

  Statements(Function function, Builder code, Selection selection) {
    this.function = function;
    this.code = code;

    this.liveness = new Liveness(function);
    this.patterns = code.patterns();
    this.branches = patterns.branches();

    this.calls = new Calls(code, selection);
    Statement.walk(
        function.body(),
        each -> {
          if (each instanceof Statement.While) {
            loopNumbers.putIfAbsent(each, loopNumbers.size());
          }
        });
  }

  Optional<Selection.Selected> select(List<Condition> boolParameters) {
    code.at(function.site());
    calls.enter(function, boolParameters);
    code.bools().retain(liveness.atEntry());
    block(function.body());
    code.at(function.site());
    List<BoolLocation> results = calls.leave(function);
    var selected =
        new Selection.Selected(code.finish(), boolParameters, results, code.flagsWritten());
    return calls.allSelected() ? Optional.of(selected) : Optional.empty();
  }

  private void block(List<Statement> block) {
    for (int index = 0; code.isReachable() && index < block.size(); index++) {
      Statement statement = block.get(index);
      code.at(statement.site());
      patterns.forgetAddresses();
      statement.accept(this);
    }
  }

  /** Goes on after an error as if the statement had worked, to find the independent ones too. */
  private Void attempt(Statement statement, Runnable selection) {
    try {
      selection.run();
    } catch (Refusal refusal) {
      code.report(refusal.diagnostic());
      for (Place target : statement.targets()) {
        if (target.type() instanceof Type.Bool) {
          code.bools().set(target, new BoolLocation.Known(false));
        }
      }
    }
    if (!(statement instanceof Statement.Assign plain && isRegister(plain.target()))) {
      // The validator cannot tell that one store leaves another alone.
      constants.keySet().removeIf(variable -> variable.storage() != Storage.REG);
    }
    for (Place target : statement.targets()) {
      if (target instanceof Place.Var whole) {
        constants.remove(whole.variable());
        if (statement instanceof Statement.Assign assign
            && assign.value() instanceof Expr.Constant) {
          constants.put(whole.variable(), Folding.narrowed(assign.value(), whole.type()));
        }
      }
    }
    if (!code.bools().isEmpty()) {
      liveness.deaths(statement).forEach(code.bools()::forget);
    }
    return null;
  }

  @Override
  public Void visitAssign(Statement.Assign assign) {
    return attempt(assign, () -> assign(assign));
  }

  private void assign(Statement.Assign assign) {
    Place target = assign.target();
    if (target.type() instanceof Type.Word word) {
      patterns.into(
          patterns.place(target),
          assign.value(),
          word.bits(),
          assign.renaming() ? Opcode.Reason.RENAMING : Opcode.Reason.WRITTEN);
    } else {
      code.bools().set(target, patterns.conditions().evaluate(assign.value()));
    }
  }

  @Override
  public Void visitReset(Statement.Reset reset) {
    return attempt(reset, () -> reset(reset.target().variable()));
  }

  private void reset(Variable variable) {
    if (variable.type() instanceof Type.Bool) {
      code.bools().forget(variable);
    } else {
      code.emit(new Opcode.Undefine(), List.of(code.value(variable)), List.of());
    }
  }

  @Override
  public Void visitCall(Statement.Call call) {
    return attempt(call, () -> calls.call(call, liveness.deaths(call)));
  }

  @Override
  public Void visitOperation(Statement.Operation operation) {
    return attempt(operation, () -> operate(operation));
  }

  private void operate(Statement.Operation operation) {
    if (!(operation.operator() instanceof Operator.Primitive primitive)) {
      new Intrinsics(code, patterns).select(operation, (Operator.Intrinsic) operation.operator());
    } else if (primitive.kind() == Operator.Primitive.Kind.RANDOMBYTES) {
      calls.randomBytes(operation);
    } else {
      patterns.primitive(operation, primitive);
    }
  }

  @Override
  public Void visitLabelled(Statement.Labelled labelled) {
    BlockBuilder end = block();
    labels.put(labelled.label(), end);
    block(labelled.body());
    code.jump(end);
    start(end, liveness.after(labelled));
    return null;
  }

  @Override
  public Void visitExit(Statement.Exit exit) {
    code.jump(labels.get(exit.label()));
    return null;
  }

  @Override
  public Void visitIf(Statement.If branch) {
    BlockBuilder then = block();
    BlockBuilder otherwise = block();
    BlockBuilder end = block();
    test(branch, then, otherwise);
    start(then, liveness.before(branch));
    block(branch.then());
    code.jump(end);
    start(otherwise, liveness.atSecondBlock(branch));
    block(branch.otherwise());
    code.jump(end);
    start(end, liveness.after(branch));
    return null;
  }

  /** The test stands at the bottom, so that an iteration takes one branch. */
  @Override
  public Void visitWhile(Statement.While loop) {
    code.bools().retain(liveness.before(loop));
    BlockBuilder end = block();
    boolean rotated = loop.before().isEmpty() && code.bools().isEmpty();
    loops.push(new Block.Loop(loopNumbers.get(loop), loop.site(), loop.counter(), rotated));
    boolean aligned = loop.site().has(KnownAnnotation.ALIGN);
    BlockBuilder body = new BlockBuilder(List.copyOf(loops), aligned && !loop.body().isEmpty());
    if (loop.condition().equals(new Expr.Truth(true)) && !loop.body().isEmpty()) {
      // Only after the body is it known whether an exit leaves the loop, so the test comes last.
      code.jump(body);
      start(body, liveness.before(loop));
      block(loop.before());
      block(loop.body());
      test(loop, body, end);
    } else if (rotated) {
      if (entersSurely(loop)) {
        code.jump(body);
      } else {
        test(loop, body, end);
      }
      start(body, liveness.atSecondBlock(loop));
      block(loop.body());
      test(loop, body, end);
    } else {
      BlockBuilder head = new BlockBuilder(List.copyOf(loops), aligned && loop.body().isEmpty());
      code.jump(head);
      int first = code.blockCount();
      start(head, liveness.before(loop));
      block(loop.before());
      test(loop, body, end);
      int afterTest = code.blockCount();
      start(body, liveness.atSecondBlock(loop));
      block(loop.body());
      code.at(loop.site());
      code.jump(head);
      code.moveToEnd(first, afterTest);
    }
    loops.pop();
    start(end, liveness.after(loop));
    return null;
  }

  private static boolean isRegister(Place place) {
    return place instanceof Place.Var whole && whole.variable().storage() == Storage.REG;
  }

  private boolean entersSurely(Statement.While loop) {
    Expr atEntry =
        new Rewriter() {
          @Override
          public Expr expr(Expr node) {
            return node instanceof Place.Var whole
                ? constants.getOrDefault(whole.variable(), node)
                : node.map(this);
          }
        }.expr(loop.condition());
    try {
      return Folding.fold(atEntry).equals(new Expr.Truth(true));
    } catch (Arithmetic.Undefined undefined) {
      return false;
    }
  }

  private void test(Statement statement, BlockBuilder holds, BlockBuilder fails) {
    if (!code.isReachable()) {
      return;
    }
    code.at(statement.site());
    patterns.forgetAddresses();
    BoolLocation location;
    try {
      location = branches.forBranch(statement.inputs().get(0));
    } catch (Refusal refusal) {
      code.report(refusal.diagnostic());
      location = new BoolLocation.Tested(branches.standIn());
    }
    // An endless loop keeps its way out, so that every function has a return to allocate.
    boolean endless =
        statement instanceof Statement.While
            && location.equals(new BoolLocation.Known(true))
            && Statement.exits(List.of(statement)).stream()
                .noneMatch(label -> labels.get(label).isReached());
    code.branch(
        endless ? new BoolLocation.Tested(branches.asCondition(location)) : location, holds, fails);
  }

  private BlockBuilder block() {
    return new BlockBuilder(List.copyOf(loops), false);
  }

  private void start(BlockBuilder block, Set<Variable> live) {
    code.start(block);
    code.bools().retain(live);
    constants = new HashMap<>();
  }
}
