package org.loops.dsl.lowering;

import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.IterationSpace.End;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * Prepares the ends of a loop. A rule on an end that only inlining can decide, such as that an
 * {@code inline int} bound fits the counter, becomes a static check.
 */
final class LoopEnds {
  private LoopEnds() {}

  /** An end of a loop at the counter's type. One that was an {@code inline int} must fit it. */
  static Expr checked(End end, Place.Var counter, LoweredBlock out) {
    return checked(end.role(), end.value(), counter, out);
  }

  static Expr checked(String role, Expr value, Place.Var counter, LoweredBlock out) {
    if (counter.type() instanceof Type.Word type
        && value instanceof Expr.Convert convert
        && convert.operand().type() instanceof Type.Int
        && Values.isStatic(value)) {
      String message =
          "the %s of this loop does not fit `%s`, which is `%s`"
              .formatted(role, counter.variable(), type);
      out.require(
          Values.between(type.min(), convert.operand(), type.max()),
          convert.operand(),
          Diagnostic.of(Code.BAD_BOUND, out.span(), message)
              .cure("give `%s` a type that holds the %s".formatted(counter.variable(), role)));
    }
    return Values.folded(Folding.narrowed(value, counter.type()));
  }

  /** An end of an unrolled loop, as an {@code int}. It must be known at compile time. */
  static Expr known(End end, Place.Var counter, LoweredBlock out) {
    Expr number = Values.asInt(checked(end, counter, out));
    String cure =
        counter.type() instanceof Type.Int
            ? "declare `%s` as a `reg` word to get a run-time loop".formatted(counter.variable())
            : "remove `#inline` to get a run-time loop";
    requireKnown(end.role(), number, cure, out);
    return number;
  }

  static void requireKnown(String role, Expr number, String cure, LoweredBlock out) {
    if (!Values.isStatic(number)) {
      String message = "this loop is unrolled, so its %s must be known at compile time";
      out.require(
          Expr.Binary.of(BinaryOp.GREATER, Values.plus(number, Values.ONE), number, Type.INT),
          number,
          Diagnostic.of(Code.CANNOT_UNROLL, out.span(), message.formatted(role)).cure(cure));
    }
  }

  /** The last index of a loop with that many iterations must fit its variable. */
  static void requireIndexHolds(IterationSpace space, Expr count, LoweredBlock out) {
    if (space.index().isPresent() && space.index().get().type() instanceof Type.Word type) {
      Place.Var index = space.index().get();
      Expr last = Values.minus(count, Values.ONE);
      String message = "the last index of this loop does not fit `%s`, which is `%s`";
      out.require(
          Values.apply(BinaryOp.LESS_OR_EQUAL, last, Values.integer(type.max())),
          last,
          Diagnostic.of(Code.BAD_DOMAIN, index.span(), message.formatted(index.variable(), type)));
    }
  }

  /** An {@code int} as it is before the loop, even if the loop writes one of its variables. */
  static Expr fixed(String role, Expr value, Place.Var counter, LoweredBlock out) {
    if (value instanceof Expr.Constant) {
      return value;
    }
    Place.Var kept = out.inlineInt(counter.variable().name() + "_" + role);
    out.assign(kept, value);
    return kept;
  }

  /** The bound, if a comparison with the counter can take it, or else a register that holds it. */
  static Expr comparable(Expr bound, Place.Var counter, LoweredBlock out) {
    boolean direct =
        Values.isRegister(bound)
            || (Values.isStatic(bound) && !Values.isWideConstant(bound, out.target()))
            || (Values.isRegister(counter) && isMemoryOperand(bound, out.pointer()));
    return direct ? bound : out.hold(counter.variable().name() + "_end", bound);
  }

  private static boolean isMemoryOperand(Expr value, Type.Word pointer) {
    if (value instanceof Place.Element cell && !Values.isStatic(cell.index())) {
      return Values.isAddressable(cell.index(), pointer) && !cell.hasStorage(Storage.GLOBAL);
    }
    return value instanceof Place.Named place && !place.variable().isMmx();
  }
}
