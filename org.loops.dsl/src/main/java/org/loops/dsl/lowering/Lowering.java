package org.loops.dsl.lowering;

import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Function;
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
    } else if (statement.isQuantified()) {
      QuantifiedLoops.lower(statement, output);
    } else {
      out.add(statement.map(this));
    }
  }

  Target target() {
    return target;
  }

  Function function(String name) {
    return functions.get(name);
  }
}
