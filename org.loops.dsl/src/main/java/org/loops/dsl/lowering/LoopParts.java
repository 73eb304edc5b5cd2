package org.loops.dsl.lowering;

import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Spill;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** What counted loops and loops over a range have in common: their ends and their spill clause. */
final class LoopParts {
  private LoopParts() {}

  /** An end of a loop at the counter's type. One that was an {@code inline int} must fit it. */
  static Expr end(String role, Expr value, Place.Var counter, LoweredBlock out) {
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
  static Expr unrolledEnd(String role, Expr value, Place.Var counter, LoweredBlock out) {
    Expr number = Values.asInt(end(role, value, counter, out));
    String cure =
        counter.type() instanceof Type.Int
            ? "declare `%s` as a `reg` word to get a run-time loop".formatted(counter.variable())
            : "remove `#inline` to get a run-time loop";
    requireKnown(role, number, cure, out);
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

  /** The last position of a for-each loop, an {@code int}, must fit its index. */
  static void requireIndexHolds(ForEach loop, Expr last, LoweredBlock out) {
    if (loop.index().isPresent() && loop.index().get().type() instanceof Type.Word type) {
      Place.Var index = loop.index().get();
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

  /** The bound as an operand of a compare with the counter: computed here, once, if it is none. */
  static Expr comparable(Expr bound, Place.Var counter, LoweredBlock out) {
    boolean direct =
        Values.isRegister(bound)
            || (Values.isStatic(bound) && !Values.isWideConstant(bound))
            || (Values.isRegister(counter) && isMemoryOperand(bound));
    return direct ? bound : out.hold(counter.variable().name() + "_end", bound);
  }

  private static boolean isMemoryOperand(Expr value) {
    if (value instanceof Place.Element cell && !Values.isStatic(cell.index())) {
      return Values.isAddressable(cell.index()) && cell.variable().storage() != Storage.GLOBAL;
    }
    return value instanceof Place.Named place && !place.variable().isMmx();
  }

  /** Adds the body, between the counter's spill and its restoring if there is a clause. */
  static void spilling(
      Optional<Spill> spill, Place.Var counter, LoweredBlock out, Consumer<LoweredBlock> body) {
    if (spill.isEmpty()) {
      body.accept(out);
      return;
    }
    Place.Var slot = spill.get().slot().orElseGet(() -> slot(counter, spill.get()));
    out.assign(slot, counter);
    out.onExit(body, leaving -> leaving.restore(counter, slot));
    out.restore(counter, slot);
  }

  private static Place.Var slot(Place.Var counter, Spill clause) {
    boolean mmx =
        counter.variable().annotations().has(KnownAnnotation.SPILL_TO_MMX)
            && ((Type.Word) counter.type()).bits() >= Integer.SIZE;
    return new Variable(
            counter.variable().name() + "_slot",
            counter.type(),
            mmx ? Storage.REG : Storage.STACK,
            false,
            mmx ? Annotations.of(KnownAnnotation.MMX) : Annotations.NONE,
            clause.span())
        .at(clause.span());
  }
}
