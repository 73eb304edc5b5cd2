package org.loops.dsl.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.flow.ControlTree.Choice;
import org.loops.dsl.flow.ControlTree.DeadEnd;
import org.loops.dsl.flow.ControlTree.Effect;
import org.loops.dsl.flow.ControlTree.Event;
import org.loops.dsl.flow.ControlTree.Jump;
import org.loops.dsl.flow.ControlTree.Loop;
import org.loops.dsl.flow.ControlTree.Scope;
import org.loops.dsl.flow.ControlTree.Sequence;
import org.loops.dsl.flow.ControlTree.Statements;
import org.loops.dsl.flow.FlowEvent.Decision;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.visitors.TypedVisitor;

/**
 * The paths through each kind of statement. No value is looked at, so both sides of any test can be
 * taken, and any loop can run any number of times, unrolled or not. So {@code while { A } (c) { B
 * }} is {@code Sequence(Loop(head: A, Read c; body: Branch c true, B), Branch c false)}.
 */
record ControlTrees(Statement statement) implements TypedVisitor<ControlTree> {
  private static final ControlTree NOTHING = new Sequence(List.of());

  /** Whether one path leads through the statement, so that it needs no tree. */
  static boolean isStraight(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      return !(assign.value() instanceof Expr.Conditional choice && hasLoop(choice.condition()));
    }
    if (statement instanceof BitMatch match) {
      return match.branches().isEmpty() && !canFail(match);
    }
    return statement.blocks().isEmpty() && !(statement instanceof Statement.Exit);
  }

  static ControlTree of(Statement statement) {
    return sequence(
        new Event(new FlowEvent.Before(statement)),
        statement.accept(new ControlTrees(statement)),
        new Event(new FlowEvent.After(statement)));
  }

  @Override
  public ControlTree visitAssign(Statement.Assign assign) {
    return assign.value() instanceof Expr.Conditional answer && hasLoop(answer.condition())
        ? sequence(evaluation(answer.condition()), new Effect(assign))
        : new Effect(assign);
  }

  @Override
  public ControlTree visitOperation(Statement.Operation operation) {
    return new Effect(operation);
  }

  @Override
  public ControlTree visitCall(Statement.Call call) {
    return new Effect(call);
  }

  @Override
  public ControlTree visitReset(Statement.Reset reset) {
    return new Effect(reset);
  }

  @Override
  public ControlTree visitAssert(Statement.Assert assertion) {
    return new Effect(assertion);
  }

  @Override
  public ControlTree visitStaticCheck(Statement.StaticCheck check) {
    return new Effect(check);
  }

  @Override
  public ControlTree visitBitBuild(BitBuild build) {
    return new Effect(build);
  }

  @Override
  public ControlTree visitIf(Statement.If choice) {
    return branch(
        choice.condition(), new Statements(choice.then()), new Statements(choice.otherwise()));
  }

  @Override
  public ControlTree visitForLoop(ForLoop loop) {
    return sequence(reads(loop.inputs()), forLoop(loop, Optional.empty(), NOTHING));
  }

  @Override
  public ControlTree visitLabelled(Statement.Labelled block) {
    return scope(block.label(), new Statements(block.body()));
  }

  @Override
  public ControlTree visitExit(Statement.Exit exit) {
    return new Jump(exit.label());
  }

  @Override
  public ControlTree visitWhile(Statement.While loop) {
    Expr condition = loop.condition();
    ControlTree before = new Statements(loop.before());
    ControlTree body = new Statements(loop.body());
    if (!hasLoop(condition)) {
      ControlTree head = sequence(before, read(condition));
      return sequence(
          new Loop(loop, head, sequence(taken(condition, true), body)), taken(condition, false));
    }
    Label done = new Label();
    ControlTree head = sequence(before, branch(condition, NOTHING, new Jump(done)));
    return new Scope(loop, done, sequence(new Loop(loop, head, body), new DeadEnd()));
  }

  /** A loop whose head has been read. Each iteration ends with the test, which may jump out. */
  private static ControlTree forLoop(
      ForLoop loop, Optional<Quantified> quantified, ControlTree test) {
    List<ControlTree> iteration = new ArrayList<>();
    // An element is read only when its iteration begins.
    for (Expr input : loop.space().sequence().map(Domain::operands).orElse(List.of())) {
      iteration.add(new Event(new FlowEvent.Read(loop, input)));
    }
    iteration.add(new Event(new FlowEvent.Iteration(loop)));
    iteration.add(new Statements(loop.body()));
    iteration.add(test);
    return sequence(
        new Event(new FlowEvent.LoopStart(loop, quantified)),
        new Loop(loop, NOTHING, new Sequence(iteration)),
        new Event(new FlowEvent.LoopEnd(loop)));
  }

  @Override
  public ControlTree visitBitMatch(BitMatch match) {
    BitMatch.Branches sides = match.branches().orElse(new BitMatch.Branches(List.of(), List.of()));
    ControlTree fits = new Event(new FlowEvent.Match(match, true));
    ControlTree fails = new Event(new FlowEvent.Match(match, false));
    ControlTree then = sequence(fits, new Statements(sides.then()));
    ControlTree otherwise = sequence(fails, new Statements(sides.otherwise()));
    return sequence(reads(match.inputs()), either(then, otherwise));
  }

  private static boolean canFail(BitMatch match) {
    return (match.source() instanceof BitMatch.Raw raw && raw.length().isPresent())
        || match.pattern().items().stream().anyMatch(Expr.Constant.class::isInstance);
  }

  /** Evaluates the condition, and goes on with one of the sides. */
  private ControlTree branch(Expr condition, ControlTree ifTrue, ControlTree ifFalse) {
    if (!stopsEarly(condition)) {
      ControlTree holds = sequence(taken(condition, true), ifTrue);
      ControlTree fails = sequence(taken(condition, false), ifFalse);
      return sequence(evaluation(condition), either(holds, fails));
    }
    Label yes = new Label();
    Label no = new Label();
    Label end = new Label();
    ControlTree upToFalse = sequence(scope(yes, jumps(condition, yes, no)), ifTrue, new Jump(end));
    return scope(end, sequence(scope(no, upToFalse), ifFalse, new Jump(end)));
  }

  /** Evaluates the condition for its value alone. */
  private ControlTree evaluation(Expr condition) {
    if (!hasLoop(condition)) {
      return read(condition);
    }
    if (stopsEarly(condition)) {
      return branch(condition, NOTHING, NOTHING);
    }
    if (condition instanceof Quantified loop) {
      Label end = new Label();
      return scope(end, quantified(loop, end, end));
    }
    return new Sequence(condition.operands().stream().map(this::evaluation).toList());
  }

  /** Evaluates the condition as far as needed, and leaves by one of the labels. */
  private ControlTree jumps(Expr condition, Label ifTrue, Label ifFalse) {
    if (!hasLoop(condition)) {
      return branch(condition, new Jump(ifTrue), new Jump(ifFalse));
    }
    if (condition instanceof Quantified loop) {
      return quantified(loop, ifTrue, ifFalse);
    }
    if (condition instanceof Expr.Unary not) {
      return jumps(not.operand(), /* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
    }
    Expr.ShortCircuit connective = (Expr.ShortCircuit) condition;
    Label open = new Label();
    ControlTree left =
        connective.decisive()
            ? jumps(connective.left(), ifTrue, open)
            : jumps(connective.left(), open, ifFalse);
    return sequence(scope(open, left), jumps(connective.right(), ifTrue, ifFalse));
  }

  private ControlTree quantified(Quantified node, Label ifTrue, Label ifFalse) {
    ControlTree head =
        sequence(reads(node.atLeast().stream().toList()), reads(node.loop().inputs()));
    if (!node.stopsEarly()) {
      ControlTree loop = forLoop(node.loop(), Optional.of(node), evaluation(node.condition()));
      ControlTree holds = answer(node, true, Decision.IN_CONSTANT_TIME, ifTrue);
      ControlTree fails = answer(node, false, Decision.IN_CONSTANT_TIME, ifFalse);
      return sequence(head, loop, either(holds, fails));
    }
    boolean early = node.earlyAnswer();
    Label stopped = early ? ifTrue : ifFalse;
    ControlTree found = answer(node, early, Decision.BY_ELEMENT, stopped);
    if (node.atLeast().isPresent()) {
      // The count may be zero, and a find need not be the last that it takes.
      head =
          sequence(head, either(NOTHING, answer(node, early, Decision.WITHOUT_ELEMENT, stopped)));
      found = either(NOTHING, found);
    }
    ControlTree test =
        node.sought()
            ? branch(node.condition(), found, NOTHING)
            : branch(node.condition(), NOTHING, found);
    return sequence(
        head,
        forLoop(node.loop(), Optional.of(node), test),
        answer(node, !early, Decision.WITHOUT_ELEMENT, early ? ifFalse : ifTrue));
  }

  private static ControlTree answer(Quantified loop, boolean holds, Decision decision, Label next) {
    return sequence(new Event(new FlowEvent.Answer(loop, holds, decision)), new Jump(next));
  }

  private ControlTree taken(Expr condition, boolean holds) {
    return new Event(new FlowEvent.Branch(statement, condition, holds));
  }

  private ControlTree read(Expr value) {
    return new Event(new FlowEvent.Read(statement, value));
  }

  private ControlTree reads(List<Expr> values) {
    return new Sequence(values.stream().map(this::read).toList());
  }

  private ControlTree either(ControlTree first, ControlTree second) {
    return new Choice(statement, first, second);
  }

  private ControlTree scope(Label label, ControlTree body) {
    return new Scope(statement, label, body);
  }

  private static ControlTree sequence(ControlTree... parts) {
    return new Sequence(List.of(parts));
  }

  private static boolean stopsEarly(Expr condition) {
    return Quantified.in(condition).stream().anyMatch(Quantified::stopsEarly);
  }

  private static boolean hasLoop(Expr condition) {
    return condition.contains(Quantified.class::isInstance);
  }
}
