package org.loops.dsl.ir.analysis;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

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
     * No inline function, {@code for}, static check, {@code #copy}, lazy operator or register array
     * is left. Signatures hold only registers, and no statement stands in two places.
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

  private static final String LEFT = "this kind of statement is left";

  private final Type.Word pointer;
  private final Stage stage;
  private final Map<String, Function> earlier = new HashMap<>();
  private final Set<Variable> globals = new HashSet<>();
  private final Set<String> called = new HashSet<>();
  private final Set<Statement.Label> enclosing = new HashSet<>();
  private final Set<Statement> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Of the function or the statement that is being checked. */
  private Site site;

  private Verifier(Type.Word pointer, Stage stage) {
    this.pointer = pointer;
    this.stage = stage;
  }

  public static void verify(Program program, Stage stage) {
    Verifier verifier = new Verifier(program.pointer(), stage);
    program.globals().forEach(global -> verifier.globals.add(global.variable()));
    program.functions().forEach(verifier::check);
    for (Function function : program.functions()) {
      verifier.site = function.site();
      boolean isNeeded = function.isExported() || verifier.called.contains(function.name());
      verifier.require(stage != Stage.PRUNED || isNeeded, "a function has no caller");
    }
  }

  private void check(Function function) {
    site = function.site();
    if (reached(Stage.INLINED)) {
      require(function.kind() != Function.Kind.INLINE, "an inline function is left");
      require(
          Stream.concat(function.parameters().stream(), function.returned().stream())
              .allMatch(Verifier::isRegister),
          "a parameter or a result is no register");
    }
    check(function.body());
    function.results().forEach(result -> check(result.value()));
    earlier.put(function.name(), function);
  }

  private void check(List<Statement> block) {
    Site outer = site;
    block.forEach(this::check);
    if (stage == Stage.EXPANDED) {
      checkWebs(block);
    }
    site = outer;
  }

  private void checkWebs(List<Statement> block) {
    Map<Variable, Integer> writtenAt = new HashMap<>();
    int straightFrom = 0;
    for (int index = 0; index < block.size(); index++) {
      Statement statement = block.get(index);
      site = statement.site();
      straightFrom = statement.blocks().isEmpty() ? straightFrom : index;
      for (Place target : statement.targets()) {
        if (target instanceof Place.Var whole && isRegister(whole.variable())) {
          Integer last = writtenAt.put(whole.variable(), index);
          require(
              last == null || last < straightFrom || last == index, "two webs share a variable");
        }
      }
    }
  }

  private void check(Statement statement) {
    site = statement.site();
    require(!reached(Stage.INLINED) || seen.add(statement), "a statement is shared");
    require(!reached(Stage.LOWERED) || !(statement instanceof Statement.Extension), LEFT);
    if (statement instanceof Statement.Assign assign) {
      requireType(assign.value(), assign.target().type(), "the value");
    } else if (statement instanceof Statement.Operation operation) {
      checkOperation(operation);
    } else if (statement instanceof Statement.Call call) {
      checkCall(call);
    } else if (statement instanceof Statement.If || statement instanceof Statement.While) {
      requireType(statement.inputs().get(0), Type.BOOL, "the condition");
      boolean isEmpty =
          statement instanceof Statement.If && statement.blocks().stream().allMatch(List::isEmpty);
      require(stage != Stage.PRUNED || !isEmpty, "an empty branch is left");
    } else if (statement instanceof Statement.Labelled block) {
      require(enclosing.add(block.label()), "a block has the label of one around it");
    } else if (statement instanceof Statement.Exit exit) {
      require(enclosing.contains(exit.label()), "the exit is outside its block");
    } else {
      // Of all other kinds, expansion may leave only this one.
      require(!reached(Stage.INLINED) || statement instanceof Statement.Reset, LEFT);
    }
    checkInputs(statement);
    statement.targets().forEach(this::check);
    statement.blocks().forEach(this::check);
    if (statement instanceof Statement.Labelled block) {
      enclosing.remove(block.label());
    }
  }

  private void checkInputs(Statement statement) {
    if (!statement.isQuantified()) {
      statement.inputs().forEach(this::check);
    } else if (statement.inputs().get(0) instanceof Expr.Conditional answer) {
      checkQuantified(answer.condition(), Quantified.stopsEarly(statement));
      check(answer.then());
      check(answer.otherwise());
    } else {
      checkQuantified(statement.inputs().get(0), Quantified.stopsEarly(statement));
    }
  }

  private void checkOperation(Statement.Operation operation) {
    if (operation.operator() instanceof Operator.Intrinsic intrinsic) {
      require(
          operation.inputs().size() == intrinsic.instruction().inputs().size()
              && operation.targets().size() == intrinsic.instruction().outputs().size(),
          "the operands do not match the ports");
    } else if (operation.is(Operator.Kind.COPY) || operation.is(Operator.Kind.DECLASSIFY)) {
      require(!reached(Stage.INLINED), LEFT);
    } else if (operation.is(Operator.Kind.SPILL) || operation.is(Operator.Kind.UNSPILL)) {
      require(!reached(Stage.SPILLS_LOWERED), LEFT);
    }
  }

  private void checkCall(Statement.Call call) {
    called.add(call.callee());
    Function callee = earlier.get(call.callee());
    require(callee != null, "the callee does not come first");
    require(
        call.inputs().size() == callee.parameters().size()
            && call.targets().size() == callee.results().size(),
        "the call does not match the signature");
    for (int index = 0; index < call.inputs().size(); index++) {
      requireType(call.inputs().get(index), callee.parameters().get(index).type(), "an argument");
    }
  }

  /** A quantified loop is only under {@code !}, {@code &&} and {@code ||}, as lazy as itself. */
  private void checkQuantified(Expr condition, boolean stopsEarly) {
    require(!reached(Stage.LOWERED), "a quantifier is left");
    requireType(condition, Type.BOOL, "the condition");
    if (condition instanceof Quantified loop) {
      require(loop.stopsEarly() == stopsEarly, "lazy and eager parts are mixed");
      loop.atLeast().ifPresent(this::check);
      check(List.<Statement>of(loop.loop()));
      checkQuantified(loop.condition(), stopsEarly);
    } else if (Quantified.in(condition).isEmpty()) {
      check(condition);
    } else {
      require(
          condition instanceof Expr.Unary || (condition instanceof Expr.ShortCircuit) == stopsEarly,
          "lazy and eager parts are mixed");
      condition.operands().forEach(operand -> checkQuantified(operand, stopsEarly));
    }
  }

  private void check(Expr expr) {
    require(
        !(reached(Stage.LAID_OUT)
            && (expr instanceof Place.Part || expr.type() instanceof Type.Array)),
        "an array is left");
    require(!(expr instanceof Quantified), "a quantifier is out of place");
    if (expr instanceof Place place) {
      checkPlace(place);
    } else if (expr instanceof Expr.Constant) {
      require(isNumber(expr), "a constant is no number");
    } else if (expr instanceof Expr.Unary node) {
      requireType(node.operand(), node.type(), "an operand");
    } else if (expr instanceof Expr.Binary node) {
      checkOperands(node);
    } else if (expr instanceof Expr.ShortCircuit node) {
      require(!reached(Stage.INLINED), "a lazy operator is left");
      checkOperands(node.eager());
    } else if (expr instanceof Expr.Convert convert) {
      require(isNumber(convert) && isNumber(convert.operand()), "no number is converted");
    } else if (expr instanceof Expr.Conditional choice) {
      requireType(choice.condition(), Type.BOOL, "the condition");
    } else if (expr instanceof Expr.Pack pack) {
      require(pack.operands().stream().allMatch(Verifier::isNumber), "a lane is no number");
    } else if (expr instanceof Expr.ArrayLiteral array) {
      require(array.operands().size() == array.type().length(), "a literal has another length");
    } else if (expr instanceof Expr.AddressOf) {
      require(reached(Stage.LAID_OUT), "an address is taken before the layout");
    }
    expr.operands().forEach(this::check);
  }

  private void checkOperands(Expr.Binary node) {
    requireType(node.left(), node.operandType(), "an operand");
    if (!node.op().isShift()) {
      requireType(node.right(), node.operandType(), "an operand");
    }
  }

  private void checkPlace(Place place) {
    if (place instanceof Place.Named named) {
      Variable variable = named.variable();
      require(!(reached(Stage.INLINED) && variable.isRegisterArray()), "a register array is left");
      require(
          !(reached(Stage.RESOLVED) && isCompileTime(variable)), "a compile-time variable is left");
    }
    if (place instanceof Place.Memory memory) {
      requireType(memory.address(), pointer, "an address");
    } else if (place instanceof Place.Part part) {
      requireType(part.index(), Type.INT, "an index");
    }
  }

  private static boolean isNumber(Expr value) {
    return value.type() instanceof Type.Word || value.type() instanceof Type.Int;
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

  private void requireType(Expr value, Type wanted, String what) {
    if (!fits(value, wanted)) {
      require(false, what + " has another type");
    }
  }

  private void require(boolean holds, String complaint) {
    if (!holds) {
      throw new IllegalStateException(site.span() + ": " + complaint + " at stage " + stage);
    }
  }
}
