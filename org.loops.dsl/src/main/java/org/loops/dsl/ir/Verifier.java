package org.loops.dsl.ir;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** Checks what each stage promises the next. A failure is a bug in loopc, never in the program. */
public final class Verifier {
  /** How far the program has come. Each stage keeps the promises of those before it. */
  public enum Stage {
    /** Operands have the types of their operators, and calls match their callees. */
    TYPED,
    /** No extension is left. */
    LOWERED,
    /** Nothing is left to do at compile time, and no statement stands in two places. */
    EXPANDED,
    /** No array and no {@code int} is left. */
    LAID_OUT
  }

  private final Stage stage;
  private final Map<String, Function> earlier = new HashMap<>();
  private final Set<Statement.Label> enclosing = new HashSet<>();
  private final Set<Statement> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private Verifier(Stage stage) {
    this.stage = stage;
  }

  public static void verify(Program program, Stage stage) {
    Verifier verifier = new Verifier(stage);
    for (Function function : program.functions()) {
      verifier.require(
          !verifier.reached(Stage.EXPANDED) || function.kind() != Function.Kind.INLINE,
          "an inline function is left",
          function.site());
      function.body().forEach(verifier::check);
      function.results().forEach(result -> verifier.check(result.value(), function.site()));
      verifier.earlier.put(function.name(), function);
    }
  }

  private void check(Statement statement) {
    Site site = statement.site();
    require(!isOutdated(statement), "this kind of statement is left", site);
    require(!reached(Stage.EXPANDED) || seen.add(statement), "a statement is shared", site);
    statement.inputs().forEach(input -> check(input, site));
    statement.targets().forEach(target -> check(target, site));
    if (statement instanceof Statement.Assign assign) {
      require(fits(assign.value(), assign.target().type()), "the value has another type", site);
    } else if (statement instanceof Statement.If || statement instanceof Statement.While) {
      require(fits(statement.inputs().get(0), Type.BOOL), "the condition is no bool", site);
    } else if (statement instanceof Statement.Call call) {
      check(call);
    } else if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      require(
          operation.inputs().size() == intrinsic.instruction().inputs().size()
              && operation.targets().size() == intrinsic.instruction().outputs().size(),
          "the operands do not match the ports",
          site);
    } else if (statement instanceof Statement.Exit exit) {
      require(enclosing.contains(exit.label()), "the exit is outside its block", site);
    }
    if (statement instanceof Statement.Labelled block) {
      enclosing.add(block.label());
      block.body().forEach(this::check);
      enclosing.remove(block.label());
    } else {
      statement.blocks().forEach(block -> block.forEach(this::check));
    }
  }

  private void check(Statement.Call call) {
    Function callee = earlier.get(call.callee());
    require(callee != null, "the callee does not come first", call.site());
    require(
        call.inputs().size() == callee.parameters().size()
            && call.targets().size() == callee.results().size(),
        "the call does not match the signature",
        call.site());
    for (int index = 0; index < call.inputs().size(); index++) {
      Type wanted = callee.parameters().get(index).type();
      require(fits(call.inputs().get(index), wanted), "an argument has another type", call.site());
    }
  }

  private void check(Expr expr, Site site) {
    require(!(reached(Stage.LOWERED) && expr instanceof Quantified), "a quantifier is left", site);
    require(
        !(reached(Stage.EXPANDED)
            && expr instanceof Place.Named place
            && (place.variable().storage() == Storage.INLINE
                || place.variable().isRegisterArray())),
        "an inline variable or a register array is left",
        site);
    require(
        !(reached(Stage.LAID_OUT)
            && (expr instanceof Place.Part || expr.type() instanceof Type.Array)),
        "an array is left",
        site);
    if (expr instanceof Expr.Binary node) {
      require(
          fits(node.left(), node.operandType())
              && (node.op().isShift() || fits(node.right(), node.operandType())),
          "an operand has another type",
          site);
    } else if (expr instanceof Place.Part part) {
      require(fits(part.index(), Type.INT), "an index is no int", site);
    } else if (expr instanceof Place.Memory memory) {
      require(fits(memory.address(), Type.Word.U64), "an address is too narrow", site);
    }
    expr.operands().forEach(operand -> check(operand, site));
  }

  /** A word may be wider than it is used, and arrays of one size are interchangeable. */
  private static boolean fits(Expr value, Type wanted) {
    if (value.type() instanceof Type.Word word && wanted instanceof Type.Word used) {
      return word.bits() >= used.bits();
    }
    if (value.type() instanceof Type.Array array && wanted instanceof Type.Array used) {
      return array.bytes() == used.bytes();
    }
    return value.type().equals(wanted);
  }

  private boolean isOutdated(Statement statement) {
    boolean compileTime =
        statement instanceof Statement.For
            || statement instanceof Statement.StaticCheck
            || statement instanceof Statement.Assert;
    return (statement instanceof Statement.Extension && reached(Stage.LOWERED))
        || (compileTime && reached(Stage.EXPANDED));
  }

  private boolean reached(Stage other) {
    return stage.compareTo(other) >= 0;
  }

  private void require(boolean holds, String complaint, Site site) {
    if (!holds) {
      throw new IllegalStateException(site.span() + ": " + complaint + " at stage " + stage);
    }
  }
}
