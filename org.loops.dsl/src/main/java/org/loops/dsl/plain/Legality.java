package org.loops.dsl.plain;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Finds the statements that jasminc would refuse, and why. It looks at the expanded program, where
 * constants and lives are known, and notes what it finds by the statements' places in the source.
 */
final class Legality {
  private final Obstacles obstacles = new Obstacles();

  /** Where the statements stand that lowering has made. */
  private final Set<Span> extensions = new HashSet<>();

  private Legality() {}

  static Obstacles check(Program source, Program expanded, Target target) {
    Legality legality = new Legality();
    source.functions().forEach(legality::survey);
    expanded.functions().forEach(function -> legality.check(function, target));
    return legality.obstacles;
  }

  private void survey(Function written) {
    Statement.walk(
        written.body(),
        statement -> {
          if (statement instanceof Statement.Extension) {
            extensions.add(statement.site().span());
          }
        });
  }

  private void check(Function function, Target target) {
    Set<Variable> outsideCarry = outsideCarry(function);
    TiedOperands tied = new TiedOperands();
    FixedRegisters fixed = new FixedRegisters(target);
    Liveness.visit(
        function,
        (statement, live) -> {
          if (takesCarry(statement)
              && statement.inputs().stream()
                  .anyMatch(
                      input ->
                          input instanceof Place.Var bool
                              && outsideCarry.contains(bool.variable()))) {
            obstacles.add(statement.site(), Obstacles.Kind.OTHER_FLAG);
          }
          if (has(statement, part -> part instanceof Place place && !Addressing.reaches(place))
              || hidesRegister(statement)
              || isIdle(statement)
              || !new Forms(statement, live, outsideCarry, tied).isInstruction()) {
            refuse(statement, live);
          }
          fixed.note(statement, live);
        });
    tied.report(function, obstacles);
    fixed.report(obstacles);
  }

  /** jasminc finds a register for a wide constant, but lowered code shows all that it takes. */
  private boolean hidesRegister(Statement statement) {
    boolean loadsConstant =
        statement instanceof Statement.Assign assign
            && Operands.isRegister(assign.target())
            && assign.value() instanceof Expr.Constant;
    return extensions.contains(statement.site().span())
        && !loadsConstant
        && has(statement, Values::isWideConstant);
  }

  /** A loop's position may start where it is, which splitting leaves out. */
  private boolean isIdle(Statement statement) {
    return statement instanceof Statement.Assign assign
        && extensions.contains(assign.site().span())
        && assign.value() instanceof Place.Var value
        && assign.target() instanceof Place.Var target
        && value.variable().isLifeOfSameAs(target.variable());
  }

  private void refuse(Statement statement, Set<Variable> liveAfter) {
    Site site = statement.site();
    obstacles.add(site, Obstacles.Kind.NO_INSTRUCTION);
    if (has(statement, Operands::isLargeConstant)) {
      obstacles.add(site, Obstacles.Kind.WIDE_CONSTANT);
    }
    if (has(statement, Shifts::isLong)) {
      obstacles.add(site, Obstacles.Kind.LONG_SHIFT);
    }
    if (liveAfter.stream().anyMatch(each -> each.type() instanceof Type.Bool)
        || has(statement, part -> part instanceof Place && part.type() instanceof Type.Bool)) {
      obstacles.add(site, Obstacles.Kind.LIVE_FLAGS);
    }
  }

  private static boolean has(Statement statement, Predicate<Expr> part) {
    return Stream.concat(statement.inputs().stream(), statement.targets().stream())
        .anyMatch(each -> each.contains(part));
  }

  /** The bools that are some other condition than the carry flag. */
  private static Set<Variable> outsideCarry(Function function) {
    Set<Variable> bools = new HashSet<>();
    Statement.walk(
        function.body(),
        statement -> {
          for (int at = 0; at < statement.targets().size(); at++) {
            if (statement.targets().get(at) instanceof Place.Var bool
                && bool.type() instanceof Type.Bool
                && !isCarry(statement, at)) {
              bools.add(bool.variable());
            }
          }
        });
    return bools;
  }

  private static boolean isCarry(Statement statement, int result) {
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return intrinsic.instruction().outputs().get(result).equals(new Port.InFlag(Flag.CF));
    }
    return !(statement instanceof Statement.Assign assign)
        || assign.value() instanceof Place
        || (assign.value() instanceof Expr.Binary test
            && test.op() == BinaryOp.LESS
            && !test.signed());
  }

  private static boolean takesCarry(Statement statement) {
    return statement.is(Operator.Kind.ADD_WITH_CARRY)
        || statement.is(Operator.Kind.SUBTRACT_WITH_BORROW)
        || (statement instanceof Statement.Operation operation
            && operation.operator() instanceof Operator.Intrinsic intrinsic
            && intrinsic.instruction().inputs().contains(new Port.InFlag(Flag.CF)));
  }
}
