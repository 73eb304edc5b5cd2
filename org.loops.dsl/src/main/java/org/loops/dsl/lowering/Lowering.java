package org.loops.dsl.lowering;

import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.util.List;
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
import org.loops.dsl.lowering.bits.BitBuilds;
import org.loops.dsl.lowering.bits.BitMatches;
import org.loops.dsl.lowering.block.LoweredBlock;

/** Hands each extension to the class that knows it, from the outside in. */
public final class Lowering implements Rewriter {

  private final LoweredBlock.Context context;

  private Lowering(Program program, Target target) {
    this.context = new LoweredBlock.Context(this, target, program.functionsByName());
  }

  public static Program lower(Program program, Target target) {
    Lowering lowering = new Lowering(program, target);
    return program.mapFunctions(function -> function.withBody(lowering.block(function.body())));
  }

  @Override
  public void statement(Statement statement, List<Statement> lowered) {
    LoweredBlock out = new LoweredBlock(context, statement.site(), lowered);
    if (statement instanceof Statement.Extension extension) {
      extension(extension, out);
    } else if (statement.isQuantified() || asksForTruthValue(statement)) {
      QuantifiedLoops.lower(statement, out);
    } else if (hasOwnAnnotation(statement)) {
      annotated(statement, out);
    } else {
      out.add(statement.map(this));
    }
  }

  private static void extension(Statement.Extension extension, LoweredBlock out) {
    if (extension instanceof BitMatch match) {
      BitMatches.lower(match, out);
    } else if (extension instanceof BitBuild build) {
      BitBuilds.lower(build, out);
    } else if (extension instanceof ForLoop loop && loop.space().counted()) {
      new CountedLoops(loop).lower(out);
    } else {
      ForEachLoops.lower((ForEach) extension, out);
    }
  }

  /** A vector loop asks in this way for the 1 or 0 of a condition that has no quantified loop. */
  private static boolean asksForTruthValue(Statement statement) {
    return statement instanceof Statement.Assign
        && statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }

  /** Builds a branch or a loop anew, which drops those annotations and updates the msf. */
  private void annotated(Statement statement, LoweredBlock out) {
    if (statement instanceof Statement.If branch && branch.site().has(KnownAnnotation.INLINE)) {
      out.add(Hardening.inline((Statement.If) branch.map(this)));
    } else if (statement instanceof Statement.If branch) {
      out.choose(branch.condition(), lowering(branch.then()), lowering(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      out.loop(loop.counter(), block(loop.before()), loop.condition(), block(loop.body()));
    } else if (statement instanceof Statement.For loop) {
      out.unrolled(loop.counter(), loop.start(), loop.bound(), loop.down(), lowering(loop.body()));
    } else {
      out.add(statement.map(this));
    }
  }

  /** Whether a statement of plain Jasmin has an annotation that only loopc acts on. */
  private static boolean hasOwnAnnotation(Statement statement) {
    return statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF).isPresent()
        || statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }
}
