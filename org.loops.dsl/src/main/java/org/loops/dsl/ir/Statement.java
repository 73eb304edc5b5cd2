package org.loops.dsl.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.ForLoop.Spill;
import org.loops.dsl.ir.safety.Claim;

/**
 * A step of a function. The records here are plain Jasmin, apart from {@link Labelled}, {@link
 * Exit} and {@link StaticCheck}; an {@link Extension} is what lowering rewrites into them. The
 * front end reads {@code break} and {@code continue} as exits.
 */
public sealed interface Statement
    permits Statement.Assign,
        Statement.Operation,
        Statement.Call,
        Statement.Reset,
        Statement.Assert,
        Statement.StaticCheck,
        Statement.If,
        Statement.While,
        Statement.Labelled,
        Statement.Exit,
        ForLoop,
        Statement.Extension {

  Site site();

  Statement withSite(Site newSite);

  /** The expressions that this statement itself reads, the indices of its targets aside. */
  default List<Expr> inputs() {
    return List.of();
  }

  /** The places that this statement itself writes, in order, after it has read all inputs. */
  default List<Place> targets() {
    return List.of();
  }

  default List<List<Statement>> blocks() {
    return List.of();
  }

  /** What this statement itself reads and writes, without those that are nested in it. */
  default Effects effects() {
    return new Effects(List.of(this));
  }

  /** Calls the visitor's method for this kind of statement. */
  <R> R accept(Visitor<R> visitor);

  /** This node over rewritten children. */
  Statement map(Rewriter rewriter);

  /** This node with its own blocks changed, and all else as it is. */
  default Statement withBlocks(UnaryOperator<List<Statement>> change) {
    return blocks().isEmpty() ? this : map(Rewriter.ofBlocks(change));
  }

  /** The outermost quantified loops of this statement's own condition. */
  default List<Quantified> quantifiedLoops() {
    if (this instanceof Assign assign) {
      return assign.value() instanceof Expr.Conditional answer
          ? Quantified.in(answer.condition())
          : List.of();
    }
    return this instanceof If || this instanceof While ? Quantified.in(inputs().get(0)) : List.of();
  }

  default boolean isQuantified() {
    return !quantifiedLoops().isEmpty();
  }

  /** Whether this is a {@code for} that is not unrolled. */
  default boolean isRunTimeFor() {
    return this instanceof ForLoop loop && !loop.isUnrolled();
  }

  /** Whether this is an operation with that primitive. */
  default boolean is(Operator.Kind kind) {
    return this instanceof Operation operation
        && operation.operator() instanceof Operator.Primitive primitive
        && primitive.kind() == kind;
  }

  default boolean declassifies() {
    return is(Operator.Kind.DECLASSIFY) || site().has(KnownAnnotation.DECLASSIFY);
  }

  /** Visits each statement of the block, then those nested in it, quantified loops included. */
  static void walk(List<Statement> block, Consumer<Statement> action) {
    for (Statement statement : block) {
      action.accept(statement);
      // Nearly all statements have neither, and an iterator would cost more than the visit.
      if (statement.isQuantified() || !statement.blocks().isEmpty()) {
        statement.quantifiedLoops().forEach(quantified -> walk(quantified, action));
        statement.blocks().forEach(nested -> walk(nested, action));
      }
    }
  }

  private static void walk(Quantified quantified, Consumer<Statement> action) {
    walk(List.of(quantified.loop()), action);
    Quantified.in(quantified.condition()).forEach(inner -> walk(inner, action));
  }

  /** The statements of the block and those nested in them, in the order of {@link #walk}. */
  static List<Statement> flatten(List<Statement> block) {
    List<Statement> all = new ArrayList<>();
    walk(block, all::add);
    return all;
  }

  /** The block with each statement replaced by what {@code change} gives, from the outside in. */
  static List<Statement> replaceEach(
      List<Statement> block, Function<Statement, List<Statement>> change) {
    List<Statement> out = new ArrayList<>(block.size());
    UnaryOperator<List<Statement>> inside = nested -> replaceEach(nested, change);
    for (Statement statement : block) {
      for (Statement replacement : change.apply(statement)) {
        out.add(replacement.withBlocks(inside));
      }
    }
    return out;
  }

  /** The labels outside the block that it may go to, in the order of their first exits. */
  static Set<Label> exits(List<Statement> block) {
    Set<Label> inside = new HashSet<>();
    Set<Label> outside = new LinkedHashSet<>();
    for (Statement statement : flatten(block)) {
      if (statement instanceof Labelled labelled) {
        inside.add(labelled.label());
      } else if (statement instanceof Exit exit && !inside.contains(exit.label())) {
        outside.add(exit.label());
      }
    }
    return outside;
  }

  /** The block inside a labelled one for each of its {@link #exits}, so that it can stand alone. */
  static List<Statement> withOwnLabels(List<Statement> block) {
    List<Statement> closed = block;
    for (Label label : exits(block)) {
      closed = List.of(new Labelled(label, closed, Site.at(block.get(0).site().span())));
    }
    return closed;
  }

  /**
   * A case for each kind of statement, so that a new kind does not compile until each pass knows
   * it. A pass implements the narrowest of the visitors below that covers its input.
   */
  interface Visitor<R> {
    R visitAssign(Assign assign);

    R visitOperation(Operation operation);

    R visitCall(Call call);

    R visitReset(Reset reset);

    R visitAssert(Assert assertion);

    R visitStaticCheck(StaticCheck check);

    R visitIf(If branch);

    R visitWhile(While loop);

    R visitFor(For loop);

    R visitLabelled(Labelled block);

    R visitExit(Exit exit);

    R visitCountedLoop(CountedLoop loop);

    R visitForEach(ForEach loop);

    R visitBitMatch(BitMatch match);

    R visitBitBuild(BitBuild build);
  }

  /** What loopc adds to Jasmin. */
  sealed interface Extension extends Statement permits CountedLoop, ForEach, BitMatch, BitBuild {}

  /**
   * {@code target = value}. A {@code renaming} passes a value into or out of an inlined call: the
   * programmer wrote no instruction for it.
   */
  record Assign(Place target, Expr value, boolean renaming, Site site) implements Statement {
    public Assign(Place target, Expr value, Site site) {
      this(target, value, false, site);
    }

    @Override
    public Assign withSite(Site newSite) {
      return new Assign(target, value, renaming, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return List.of(value);
    }

    @Override
    public List<Place> targets() {
      return List.of(target);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitAssign(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      Expr newValue = rewriter.expr(value);
      return new Assign(rewriter.target(target), newValue, renaming, site);
    }
  }

  /** An intrinsic or a primitive, with one target for each of its results, flags included. */
  record Operation(List<Place> targets, Operator operator, List<Expr> inputs, Site site)
      implements Statement {
    public Operation with(List<Place> newTargets, List<Expr> newInputs) {
      return new Operation(List.copyOf(newTargets), operator, List.copyOf(newInputs), site);
    }

    @Override
    public Operation withSite(Site newSite) {
      return new Operation(targets, operator, inputs, newSite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitOperation(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      List<Expr> newInputs = rewriter.exprs(inputs);
      return with(rewriter.targets(targets), newInputs);
    }
  }

  /** A call of the function of that qualified name. {@code #[inline]} on the site inlines it. */
  record Call(List<Place> targets, String callee, List<Expr> inputs, Site site)
      implements Statement {
    public Call with(List<Place> newTargets, List<Expr> newInputs) {
      return new Call(List.copyOf(newTargets), callee, List.copyOf(newInputs), site);
    }

    @Override
    public Call withSite(Site newSite) {
      return new Call(targets, callee, inputs, newSite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitCall(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      List<Expr> newInputs = rewriter.exprs(inputs);
      return with(rewriter.targets(targets), newInputs);
    }
  }

  /** {@code ArrayInit(a)}: from here on the variable has no value. */
  record Reset(Place.Var target, Site site) implements Statement {
    @Override
    public Reset withSite(Site newSite) {
      return new Reset(target, newSite);
    }

    @Override
    public List<Place> targets() {
      return List.of(target);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitReset(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new Reset((Place.Var) rewriter.target(target), site);
    }
  }

  /** {@code assert("label", a && b)}, which only the interpreter and the safety check evaluate. */
  record Assert(String label, List<Claim> claims, Site site) implements Statement {
    public Assert(String label, Expr condition, Site site) {
      this(label, claims(condition, site).toList(), site);
    }

    private static Stream<Claim> claims(Expr condition, Site site) {
      return condition instanceof Expr.Binary both && both.op() == BinaryOp.AND
          ? both.operands().stream().flatMap(part -> claims(part, site))
          : Stream.of(new Claim.Holds(condition, site.span()));
    }

    @Override
    public Assert withSite(Site newSite) {
      return new Assert(label, claims, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return claims.stream().flatMap(claim -> claim.operands().stream()).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitAssert(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new Assert(label, claims.stream().map(claim -> claim.map(rewriter)).toList(), site);
    }
  }

  /**
   * A rule on a value that is known only after inlining. Expansion reports {@code complaint} unless
   * the condition folds to true, and adds what {@code subject} turned out to be, if it is a number.
   */
  record StaticCheck(Expr condition, Expr subject, Diagnostic complaint, Site site)
      implements Statement {
    @Override
    public StaticCheck withSite(Site newSite) {
      return new StaticCheck(condition, subject, complaint, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return List.of(condition, subject);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitStaticCheck(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new StaticCheck(rewriter.expr(condition), rewriter.expr(subject), complaint, site);
    }
  }

  /** A branch, or no code at all where the condition is known at compile time. */
  record If(Expr condition, List<Statement> then, List<Statement> otherwise, Site site)
      implements Statement {
    @Override
    public If withSite(Site newSite) {
      return new If(condition, then, otherwise, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return List.of(condition);
    }

    @Override
    public List<List<Statement>> blocks() {
      return List.of(then, otherwise);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitIf(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new If(
          rewriter.expr(condition), rewriter.block(then), rewriter.block(otherwise), site);
    }
  }

  /**
   * {@code while { before } (condition) { body }}. A loop lowered from a {@code for} names its
   * counter, so that later messages can offer {@code #inline} or {@code [spill]}.
   */
  record While(
      List<Statement> before,
      Expr condition,
      List<Statement> body,
      Optional<Variable> counter,
      Site site)
      implements Statement {
    @Override
    public While withSite(Site newSite) {
      return new While(before, condition, body, counter, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return List.of(condition);
    }

    @Override
    public List<List<Statement>> blocks() {
      return List.of(before, body);
    }

    public While with(List<Statement> newBefore, Expr newCondition, List<Statement> newBody) {
      return new While(newBefore, newCondition, newBody, counter, site);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitWhile(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return with(rewriter.block(before), rewriter.expr(condition), rewriter.block(body));
    }
  }

  /** Jasmin's own {@code for}: an {@code int} counter and no step, always unrolled. */
  record For(
      Place.Var counter, Expr start, Expr bound, boolean down, List<Statement> body, Site site)
      implements ForLoop {
    @Override
    public IterationSpace space() {
      return IterationSpace.counting(counter, start, bound, Values.ONE, down, spill());
    }

    @Override
    public boolean isUnrolled() {
      return true;
    }

    @Override
    public Optional<Spill> spill() {
      return Optional.empty();
    }

    @Override
    public For withSite(Site newSite) {
      return new For(counter, start, bound, down, body, newSite);
    }

    @Override
    public List<Expr> inputs() {
      return List.of(start, bound);
    }

    @Override
    public List<Place> targets() {
      return List.of(counter);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitFor(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new For(
          counter.map(rewriter),
          rewriter.expr(start),
          rewriter.expr(bound),
          down,
          rewriter.block(body),
          site);
    }
  }

  /** Names the end of a {@link Labelled} block. Labels are compared by identity. */
  final class Label {}

  /** A block that an {@link Exit} can leave, out of any loops inside it. */
  record Labelled(Label label, List<Statement> body, Site site) implements Statement {
    @Override
    public Labelled withSite(Site newSite) {
      return new Labelled(label, body, newSite);
    }

    @Override
    public List<List<Statement>> blocks() {
      return List.of(body);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitLabelled(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return new Labelled(label, rewriter.block(body), site);
    }
  }

  /** Goes on after the enclosing block of that label. */
  record Exit(Label label, Site site) implements Statement {
    @Override
    public Exit withSite(Site newSite) {
      return new Exit(label, newSite);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visitExit(this);
    }

    @Override
    public Statement map(Rewriter rewriter) {
      return this;
    }
  }
}
