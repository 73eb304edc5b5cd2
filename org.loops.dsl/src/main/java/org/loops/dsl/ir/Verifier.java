package org.loops.dsl.ir;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks what each stage promises the next. A failure is a bug in loopc, never in the program. */
public final class Verifier {
  /** How far the program has come. A stage keeps the earlier promises, except where one says. */
  public enum Stage {
    /**
     * Operands have the types of their operators, calls match their callees, and a quantified loop
     * stands only in a condition.
     */
    TYPED,
    /** No extension is left. */
    LOWERED,
    /**
     * No inline function, {@code for}, static check, {@code #copy} or register array is left.
     * Signatures hold only registers, and no statement stands in two places.
     */
    INLINED,
    /** No {@code #spill} and no {@code #unspill} is left. */
    SPILLS_LOWERED,
    /**
     * Each local function has a caller, and each branch has a statement. Here only: a later error
     * may drop the caller.
     */
    PRUNED,
    /** No variable is left that exists only at compile time. */
    RESOLVED,
    /**
     * In straight-line code no two statements write the whole of one register variable. Here only:
     * the memory pass makes variables of its own.
     */
    EXPANDED,
    /** No array is left. */
    LAID_OUT
  }

  private final Stage stage;
  private final Map<String, Function> earlier = new HashMap<>();
  private final Set<Variable> globals = new HashSet<>();
  private final Set<String> called = new HashSet<>();
  private final Set<Statement.Label> enclosing = new HashSet<>();
  private final Set<Statement> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private Verifier(Stage stage) {
    this.stage = stage;
  }

  public static void verify(Program program, Stage stage) {
    Verifier verifier = new Verifier(stage);
    program.globals().forEach(global -> verifier.globals.add(global.variable()));
    program.functions().forEach(verifier::check);
    for (Function function : program.functions()) {
      verifier.require(
          stage != Stage.PRUNED
              || function.isExported()
              || verifier.called.contains(function.name()),
          "a function has no caller",
          function.site());
    }
  }

  private void check(Function function) {
    Site site = function.site();
    if (reached(Stage.INLINED)) {
      require(function.kind() != Function.Kind.INLINE, "an inline function is left", site);
      require(
          Stream.concat(function.parameters().stream(), function.returned().stream())
              .allMatch(Verifier::isRegister),
          "a parameter or a result is no register",
          site);
    }
    check(function.body());
    function.results().forEach(result -> check(result.value(), site));
    earlier.put(function.name(), function);
  }

  private void check(List<Statement> block) {
    block.forEach(this::check);
    if (stage == Stage.EXPANDED) {
      checkWebs(block);
    }
  }

  private void checkWebs(List<Statement> block) {
    Map<Variable, Integer> writtenAt = new HashMap<>();
    int straightFrom = 0;
    for (int index = 0; index < block.size(); index++) {
      Statement statement = block.get(index);
      straightFrom = statement.blocks().isEmpty() ? straightFrom : index;
      for (Place target : statement.targets()) {
        if (target instanceof Place.Var whole && isRegister(whole.variable())) {
          Integer last = writtenAt.put(whole.variable(), index);
          require(
              last == null || last < straightFrom || last == index,
              "two webs share a variable",
              statement.site());
        }
      }
    }
  }

  private void check(Statement statement) {
    Site site = statement.site();
    require(!isOutdated(statement), "this kind of statement is left", site);
    require(!reached(Stage.INLINED) || seen.add(statement), "a statement is shared", site);
    require(
        stage != Stage.PRUNED
            || !(statement instanceof Statement.If branch
                && branch.then().isEmpty()
                && branch.otherwise().isEmpty()),
        "an empty branch is left",
        site);
    for (Expr input : statement.inputs()) {
      if (statement instanceof Statement.If || statement instanceof Statement.While) {
        checkCondition(input, site);
      } else if (statement instanceof Statement.Assign
          && input instanceof Expr.Conditional choice) {
        checkCondition(choice.condition(), site);
        check(choice.then(), site);
        check(choice.otherwise(), site);
      } else {
        check(input, site);
      }
    }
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
      check(block.body());
      enclosing.remove(block.label());
    } else {
      statement.blocks().forEach(this::check);
    }
  }

  private void check(Statement.Call call) {
    called.add(call.callee());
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

  /** Dataflow looks for quantified loops in these places alone. */
  private void checkCondition(Expr condition, Site site) {
    if (reached(Stage.LOWERED) || !condition.contains(Quantified.class::isInstance)) {
      check(condition, site);
    } else if (condition instanceof Quantified quantified) {
      quantified.atLeast().ifPresent(count -> check(count, site));
      check(quantified.loop());
      require(fits(quantified.condition(), Type.BOOL), "the condition is no bool", site);
      checkCondition(quantified.condition(), site);
    } else {
      require(
          condition instanceof Expr.Unary
              || condition instanceof Expr.ShortCircuit
              || (condition instanceof Expr.Binary node
                  && (node.op() == BinaryOp.AND || node.op() == BinaryOp.OR)),
          "a quantifier is out of place",
          site);
      for (Expr operand : condition.operands()) {
        require(fits(operand, Type.BOOL), "an operand has another type", site);
        checkCondition(operand, site);
      }
    }
  }

  private void check(Expr expr, Site site) {
    require(!(expr instanceof Quantified), "a quantifier is out of place", site);
    if (expr instanceof Place.Named place) {
      Variable variable = place.variable();
      require(
          !(reached(Stage.INLINED) && variable.isRegisterArray()),
          "a register array is left",
          site);
      require(
          !(reached(Stage.RESOLVED) && isCompileTime(variable)),
          "a compile-time variable is left",
          site);
    }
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
            || statement instanceof Statement.Assert
            || statement.is(Operator.Kind.COPY)
            || statement.is(Operator.Kind.DECLASSIFY);
    boolean spill = statement.is(Operator.Kind.SPILL) || statement.is(Operator.Kind.UNSPILL);
    return (statement instanceof Statement.Extension && reached(Stage.LOWERED))
        || (compileTime && reached(Stage.INLINED))
        || (spill && reached(Stage.SPILLS_LOWERED));
  }

  private boolean isCompileTime(Variable variable) {
    return variable.storage() == Storage.INLINE
        || variable.type() instanceof Type.Int
        || (variable.storage() == Storage.GLOBAL && !globals.contains(variable));
  }

  private static boolean isRegister(Variable variable) {
    return (variable.storage() == Storage.REG && !variable.isArray())
        || variable.storage() == Storage.REG_PTR;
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
