package org.loops.dsl.lowering;

import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Hardening;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;

/** Hands each extension to the class that knows it, from the outside in. */
public final class Lowering implements Rewriter {

  private final Target target;
  private final Map<String, Function> functions;

  private Lowering(Program program, Target target) {
    this.target = target;
    this.functions = program.functionsByName();
  }

  public static Program lower(Program program, Target target) {
    Lowering lowering = new Lowering(program, target);
    return program.mapFunctions(function -> function.withBody(lowering.block(function.body())));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    LoweredBlock output = new LoweredBlock(this, statement.site(), out);
    if (statement instanceof CountedLoop loop) {
      CountedLoops.lower(loop, output);
    } else if (statement instanceof ForEach loop) {
      ForEachLoops.lower(loop, output);
    } else if (statement instanceof BitMatch match) {
      BitMatches.lower(match, output);
    } else if (statement instanceof BitBuild build) {
      BitBuilds.lower(build, output);
    } else if (statement.isQuantified() || isTruthValue(statement)) {
      QuantifiedLoops.lower(statement, output);
    } else if (statement.site().annotations().variable(KnownAnnotation.UPDATE_MSF).isPresent()
        || statement.site().has(KnownAnnotation.CONSTANT_TIME)) {
      annotated(statement.map(this), output);
    } else {
      out.add(statement.map(this));
    }
  }

  /** A vector loop asks so for the 1 or 0 of a condition that has no quantified loop. */
  private static boolean isTruthValue(Statement statement) {
    return statement instanceof Statement.Assign
        && statement.site().has(KnownAnnotation.CONSTANT_TIME);
  }

  /** A statement of plain Jasmin, lowered inside, under an annotation that is loopc's own. */
  private static void annotated(Statement statement, LoweredBlock out) {
    if (statement instanceof Statement.If branch && branch.site().has(KnownAnnotation.INLINE)) {
      out.add(Hardening.inline(branch));
    } else if (statement instanceof Statement.If branch) {
      out.choose(
          branch.condition(),
          then -> then.addAll(branch.then()),
          other -> other.addAll(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      out.loop(loop.counter(), loop.before(), loop.condition(), loop.body());
    } else if (statement instanceof Statement.For loop) {
      out.unrolled(
          loop.counter(),
          loop.start(),
          loop.bound(),
          loop.down(),
          copy -> copy.addAll(loop.body()));
    } else {
      out.add(statement);
    }
  }

  Target target() {
    return target;
  }

  Function function(String name) {
    return functions.get(name);
  }
}
