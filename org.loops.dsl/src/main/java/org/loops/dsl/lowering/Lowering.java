package org.loops.dsl.lowering;

import java.util.List;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Hardening;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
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
  public void statement(Statement statement, List<Statement> out) {
    statement.accept(new Cases(new LoweredBlock(context, statement.site(), out)));
  }

  /** Adds what one statement becomes. */
  private final class Cases implements Statement.ControlVisitor<Void> {
    private final LoweredBlock out;

    Cases(LoweredBlock out) {
      this.out = out;
    }

    @Override
    public Void visitSimple(Statement statement) {
      out.add(statement.map(Lowering.this));
      return null;
    }

    @Override
    public Void visitExit(Statement.Exit exit) {
      out.add(exit);
      return null;
    }

    @Override
    public Void visitLabelled(Statement.Labelled block) {
      out.add(block.map(Lowering.this));
      return null;
    }

    @Override
    public Void visitAssign(Statement.Assign assign) {
      // A vector loop also asks, by this annotation, for the 1 or 0 of a condition without a loop.
      if (assign.isQuantified() || assign.site().has(KnownAnnotation.CONSTANT_TIME)) {
        QuantifiedLoops.lower(assign, out);
      } else {
        out.add(assign.map(Lowering.this));
      }
      return null;
    }

    @Override
    public Void visitIf(Statement.If branch) {
      if (branch.isQuantified()) {
        QuantifiedLoops.lower(branch, out);
      } else if (!hasOwnAnnotation(branch)) {
        out.add(branch.map(Lowering.this));
      } else if (branch.site().has(KnownAnnotation.INLINE)) {
        out.add(Hardening.inline((Statement.If) branch.map(Lowering.this)));
      } else {
        out.choose(
            branch.condition(),
            then -> then.lower(branch.then()),
            other -> other.lower(branch.otherwise()));
      }
      return null;
    }

    @Override
    public Void visitWhile(Statement.While loop) {
      if (loop.isQuantified()) {
        QuantifiedLoops.lower(loop, out);
      } else if (hasOwnAnnotation(loop)) {
        out.loop(loop.counter(), block(loop.before()), loop.condition(), block(loop.body()));
      } else {
        out.add(loop.map(Lowering.this));
      }
      return null;
    }

    @Override
    public Void visitFor(Statement.For loop) {
      if (hasOwnAnnotation(loop)) {
        out.unrolled(
            loop.counter(),
            loop.start(),
            loop.bound(),
            loop.down(),
            copy -> copy.lower(loop.body()));
      } else {
        out.add(loop.map(Lowering.this));
      }
      return null;
    }

    @Override
    public Void visitForLoop(ForLoop loop) {
      if (loop.space().counted()) {
        CountedLoops.lower(loop, out);
      } else {
        ForEachLoops.lower(loop, out);
      }
      return null;
    }

    @Override
    public Void visitBitMatch(BitMatch match) {
      BitMatches.lower(match, out);
      return null;
    }

    @Override
    public Void visitBitBuild(BitBuild build) {
      BitBuilds.lower(build, out);
      return null;
    }
  }

  /** Whether a statement of plain Jasmin has an annotation that only loopc acts on. */
  private static boolean hasOwnAnnotation(Statement statement) {
    return statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF).isPresent()
        || statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }
}
