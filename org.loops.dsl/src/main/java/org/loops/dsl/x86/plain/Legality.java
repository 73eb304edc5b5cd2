package org.loops.dsl.x86.plain;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.split.FixedRegisters;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.x86.isa.X86Flag;

/**
 * Finds the statements that jasminc would refuse, and why. It looks at the expanded program, where
 * constants and lives are known, and notes what it finds by the statements' places in the source.
 */
final class Legality {
  private final Obstacles obstacles = new Obstacles();

  /** The spans of the source's extensions, which all that is lowered from them shares. */
  private final Set<Span> extensions = new HashSet<>();

  private Legality() {}

  static Obstacles check(Program source, Program expanded) {
    Legality legality = new Legality();
    source.functions().stream()
        .flatMap(function -> Statement.flatten(function.body()).stream())
        .filter(Statement.Extension.class::isInstance)
        .forEach(extension -> legality.extensions.add(extension.site().span()));
    expanded.functions().forEach(legality::check);
    return legality.obstacles;
  }

  private void check(Function function) {
    Set<Variable> outsideCarry = outsideCarry(function);
    TiedOperands tied = new TiedOperands();
    FixedRegisters fixed = new FixedRegisters();
    Predicate<Expr> isOtherFlag =
        input -> input instanceof Place.Var bool && outsideCarry.contains(bool.variable());
    Predicate<Expr> isOutOfReach =
        part -> part instanceof Place place && !Addressing.reaches(place);
    Liveness.visit(
        function,
        (statement, live) -> {
          if (takesCarry(statement) && statement.inputs().stream().anyMatch(isOtherFlag)) {
            obstacles.add(statement.site(), Obstacles.Kind.OTHER_FLAG);
          }
          if (statement.effects().touches(isOutOfReach)
              || hidesRegister(statement)
              || isSelfCopy(statement)
              || !new InstructionForms(statement, live, outsideCarry, tied).isInstruction()) {
            refuse(statement, live);
          }
          fixed.note(statement, FixedOperands.of(statement), live);
        });
    tied.report(function, obstacles);
    fixed.report(obstacles);
  }

  /**
   * jasminc would load a wide constant by itself. Lowered code spells out that load, so that the
   * text shows each register that it needs.
   */
  private boolean hidesRegister(Statement statement) {
    boolean loadsConstant =
        statement instanceof Statement.Assign assign
            && Operands.isRegister(assign.target())
            && assign.value() instanceof Expr.Constant;
    return extensions.contains(statement.site().span())
        && !loadsConstant
        && statement.effects().touches(Immediates::isWideConstant);
  }

  /** Lowering can give {@code i = i} at the start of a loop, which splitting leaves out. */
  private boolean isSelfCopy(Statement statement) {
    return statement instanceof Statement.Assign assign
        && extensions.contains(assign.site().span())
        && assign.value() instanceof Place.Var value
        && assign.target() instanceof Place.Var target
        && value.variable().isLifeOfSameAs(target.variable());
  }

  private void refuse(Statement statement, Set<Variable> liveAfter) {
    Site site = statement.site();
    obstacles.add(site, Obstacles.Kind.NO_INSTRUCTION);
    Effects effects = statement.effects();
    if (effects.touches(Immediates::isLargeConstant)) {
      obstacles.add(site, Obstacles.Kind.WIDE_CONSTANT);
    }
    if (effects.touches(Shifts::isLong)) {
      obstacles.add(site, Obstacles.Kind.LONG_SHIFT);
    }
    if (liveAfter.stream().anyMatch(each -> each.type() instanceof Type.Bool)
        || effects.touches(part -> part instanceof Place && part.type() instanceof Type.Bool)) {
      obstacles.add(site, Obstacles.Kind.LIVE_FLAGS);
    }
  }

  /** The bools that are some other condition than the carry flag. */
  private static Set<Variable> outsideCarry(Function function) {
    Set<Variable> bools = new HashSet<>();
    for (Statement statement : Statement.flatten(function.body())) {
      for (int at = 0; at < statement.targets().size(); at++) {
        if (statement.targets().get(at) instanceof Place.Var bool
            && bool.type() instanceof Type.Bool
            && !isCarry(statement, at)) {
          bools.add(bool.variable());
        }
      }
    }
    return bools;
  }

  private static boolean isCarry(Statement statement, int result) {
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return intrinsic.instruction().outputs().get(result).equals(new Port.InFlag(X86Flag.CF));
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
            && intrinsic.instruction().inputs().contains(new Port.InFlag(X86Flag.CF)));
  }
}
