package org.loops.dsl.ir.analysis;

import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;

/**
 * The accesses that must be aligned: those that say {@code #aligned}, and the operands of an
 * instruction that faults otherwise.
 */
public final class AlignedAccesses {
  private AlignedAccesses() {}

  /** Whether the program has any. */
  public static boolean occurIn(Program program) {
    return program.functions().stream()
        .flatMap(function -> Statement.flatten(function.body()).stream())
        .anyMatch(statement -> spelledOut(statement).effects().touches(AlignedAccesses::isAligned));
  }

  /**
   * The program with {@code #aligned} on each access at which its processor may fault otherwise.
   */
  public static Program demandedIn(Program program) {
    Target target = program.target();
    Rewriter marking =
        new Rewriter() {
          @Override
          public Expr expr(Expr expr) {
            return expr instanceof Place place ? target(place) : expr.map(this);
          }

          @Override
          public Place target(Place place) {
            boolean mayFault =
                place instanceof Place.Element cell
                    ? !target.allowsMisalignment() && !cell.variable().isRegisterArray()
                    : target.alignsRawMemory();
            return mayFault ? aligned(place.map(this)) : place.map(this);
          }
        };
    return target.alignsRawMemory() ? program.mapFunctions(each -> each.map(marking)) : program;
  }

  private static Place aligned(Place place) {
    if (place instanceof Place.Memory word) {
      return new Place.Memory(word.address(), word.type(), true, word.span());
    }
    return place instanceof Place.Element cell
        ? new Place.Element(
            cell.variable(), cell.index(), cell.cell(), cell.scaled(), true, cell.span())
        : place;
  }

  private static boolean isAligned(Expr access) {
    return (access instanceof Place.Memory word && word.aligned())
        || (access instanceof Place.Element cell && cell.aligned());
  }

  /** The statement with {@code #aligned} on each access that its instruction needs aligned. */
  public static Statement spelledOut(Statement statement) {
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic
        && intrinsic.instruction().is(Instruction.Trait.LEGACY_SSE)) {
      return operation.with(
          operation.targets(), operation.inputs().stream().map(AlignedAccesses::marked).toList());
    }
    return statement;
  }

  /** Folding may leave just the access of {@code c ? a[0] : x} or {@code a[0] +4u32 0}. */
  private static Expr marked(Expr operand) {
    boolean isComputed =
        operand instanceof Expr.Binary
            && operand.operands().stream().noneMatch(Expr::isCompileTime);
    if (isComputed || !Type.isVector(operand.type())) {
      return operand;
    }
    return operand instanceof Place.Memory || operand instanceof Place.Element
        ? aligned((Place) operand)
        : operand.mapOperands(AlignedAccesses::marked);
  }
}
