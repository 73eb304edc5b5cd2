package org.loops.dsl.lowering;

import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.analysis.Hardening;
import org.loops.dsl.ir.visitors.TypedVisitor;
import org.loops.dsl.lowering.bits.BitBuilds;
import org.loops.dsl.lowering.bits.BitMatches;
import org.loops.dsl.lowering.block.LoweredBlock;

/** Hands each extension to the class that knows it, from the outside in. */
public final class Lowering implements Rewriter, TypedVisitor<Consumer<LoweredBlock>> {

  private final LoweredBlock.Context context;

  private final Carries carries;

  private Lowering(Program program, Target target) {
    this.carries = new Carries(program);
    this.context = new LoweredBlock.Context(this, target, program.functionsByName());
  }

  public static Program lower(Program program, Target target) {
    Lowering lowering = new Lowering(program, target);
    return program.mapFunctions(function -> function.withBody(lowering.block(function.body())));
  }

  @Override
  public void statement(Statement statement, List<Statement> lowered) {
    LoweredBlock out = new LoweredBlock(context, statement.site(), lowered);
    if (statement.isQuantified() || asksForTruthValue(statement)) {
      QuantifiedLoops.lower(statement, out);
    } else {
      statement.accept(this).accept(out);
    }
  }

  @Override
  public Consumer<LoweredBlock> visitForLoop(ForLoop loop) {
    return out ->
        carries
            .of(loop)
            .ifPresentOrElse(
                carry -> CarryLoops.lower(loop, carry, Lowering::forLoop, out),
                () -> forLoop(loop, out));
  }

  private static void forLoop(ForLoop loop, LoweredBlock out) {
    if (loop.space().counted()) {
      new CountedLoops(loop).lower(out);
    } else {
      ForEachLoops.lower((ForEach) loop, out);
    }
  }

  @Override
  public Consumer<LoweredBlock> visitBitMatch(BitMatch match) {
    return out -> BitMatches.lower(match, out);
  }

  @Override
  public Consumer<LoweredBlock> visitBitBuild(BitBuild build) {
    return out -> BitBuilds.lower(build, out);
  }

  @Override
  public Consumer<LoweredBlock> visitIf(Statement.If branch) {
    if (!hasOwnAnnotation(branch)) {
      return kept(branch);
    }
    return branch.site().has(KnownAnnotation.INLINE)
        ? out -> out.add(Hardening.inline((Statement.If) branch.map(this)))
        : out ->
            out.choose(branch.condition(), lowering(branch.then()), lowering(branch.otherwise()));
  }

  @Override
  public Consumer<LoweredBlock> visitWhile(Statement.While loop) {
    return hasOwnAnnotation(loop)
        ? out ->
            out.loop(loop.counter(), block(loop.before()), loop.condition(), block(loop.body()))
        : kept(loop);
  }

  @Override
  public Consumer<LoweredBlock> visitFor(Statement.For loop) {
    Consumer<LoweredBlock> body = lowering(loop.body());
    return hasOwnAnnotation(loop)
        ? out -> out.unrolled(loop.counter(), loop.start(), loop.bound(), loop.down(), body)
        : kept(loop);
  }

  @Override
  public Consumer<LoweredBlock> visitAssign(Statement.Assign assign) {
    return kept(assign);
  }

  @Override
  public Consumer<LoweredBlock> visitOperation(Statement.Operation operation) {
    return kept(operation);
  }

  @Override
  public Consumer<LoweredBlock> visitCall(Statement.Call call) {
    return kept(call);
  }

  @Override
  public Consumer<LoweredBlock> visitReset(Statement.Reset reset) {
    return kept(reset);
  }

  @Override
  public Consumer<LoweredBlock> visitAssert(Statement.Assert assertion) {
    return kept(assertion);
  }

  @Override
  public Consumer<LoweredBlock> visitStaticCheck(Statement.StaticCheck check) {
    return kept(check);
  }

  @Override
  public Consumer<LoweredBlock> visitLabelled(Statement.Labelled block) {
    return kept(block);
  }

  @Override
  public Consumer<LoweredBlock> visitExit(Statement.Exit exit) {
    return kept(exit);
  }

  private Consumer<LoweredBlock> kept(Statement statement) {
    return out -> out.add(statement.map(this));
  }

  /** A vector loop asks in this way for the 1 or 0 of a condition that has no quantified loop. */
  private static boolean asksForTruthValue(Statement statement) {
    return statement instanceof Statement.Assign
        && statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }

  /** Such a branch or loop is built anew, which drops these annotations and updates the msf. */
  private static boolean hasOwnAnnotation(Statement statement) {
    return statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF).isPresent()
        || statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }
}
