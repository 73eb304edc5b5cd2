package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.asInt;
import static org.loops.dsl.ir.Values.integer;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.ir.Values.plus;
import static org.loops.dsl.ir.Values.times;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.CountedLoop;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;

/**
 * {@code for x = a to b, step { body }} becomes {@code x = a; while (x < b) { body x += step; }},
 * with a guard where {@code x} could wrap. An unrolled one becomes Jasmin's own {@code for}.
 */
final class CountedLoops {
  private final CountedLoop loop;
  private final Place.Var counter;
  private final Expr step;
  private final BinaryOp forwards;
  private final BinaryOp before;

  private CountedLoops(CountedLoop loop) {
    this.loop = loop;
    this.counter = loop.counter();
    this.step = Values.folded(loop.step());
    this.forwards = loop.down() ? BinaryOp.SUBTRACT : BinaryOp.ADD;
    this.before = loop.down() ? BinaryOp.GREATER : BinaryOp.LESS;
  }

  static void lower(CountedLoop loop, LoweredBlock out) {
    CountedLoops lowering = new CountedLoops(loop);
    lowering.checkStep(out);
    if (loop.counter().type() instanceof Type.Word type && !loop.isUnrolled()) {
      lowering.rolled(type, out);
    } else {
      lowering.unrolled(out);
    }
  }

  private void checkStep(LoweredBlock out) {
    Diagnostic notPositive =
        Diagnostic.of(
                Code.BAD_STEP,
                out.span(),
                "the step of this loop must be a positive compile-time constant")
            .cure("`downto` counts down, also with a positive step");
    out.require(apply(BinaryOp.GREATER, step, ZERO), step, notPositive);
    if (counter.type() instanceof Type.Word type) {
      String message = "the step of this loop does not fit `%s`, which is `%s`";
      out.require(
          apply(BinaryOp.LESS_OR_EQUAL, step, integer(type.max())),
          step,
          Diagnostic.of(Code.BAD_STEP, out.span(), message.formatted(counter.variable(), type)));
    }
  }

  private void rolled(Type.Word type, LoweredBlock out) {
    Expr start = LoopParts.end("start", loop.start(), counter, out);
    Expr written = LoopParts.end("bound", loop.bound(), counter, out);
    Expr mayWrap = mayWrap(start, written, type);
    Expr bound = LoopParts.comparable(written, counter, out);
    out.assign(counter, start);
    List<Statement> body =
        out.block(
            inner -> {
              LoopParts.spilling(loop.spill(), counter, inner, rest -> rest.lower(loop.body()));
              inner.choose(
                  mayWrap,
                  guarded ->
                      guarded.when(
                          advanceWithOverflow(guarded), wrapped -> wrapped.assign(counter, bound)),
                  plain -> plain.update(counter, forwards, Values.as(counter.type(), step)));
            });
    out.loop(counter, List.of(), Expr.Binary.of(before, counter, bound, counter.type()), body);
  }

  /** A compile-time condition. The worst case is a counter just one short of the bound. */
  private Expr mayWrap(Expr start, Expr bound, Type.Word type) {
    Expr next;
    if (start instanceof Expr.Constant
        && bound instanceof Expr.Constant
        && step instanceof Expr.Constant) {
      next = firstPast(asInt(start), asInt(bound), step);
    } else {
      Expr farthest =
          Values.isStatic(bound)
              ? asInt(bound)
              : integer(loop.down() ? type.min() : highest(bound, type));
      if (farthest.equals(limit(type))) {
        return apply(BinaryOp.GREATER, step, ONE);
      }
      next = advanced(farthest, minus(step, ONE));
    }
    return step.equals(ONE) ? new Expr.Truth(false) : apply(before, limit(type), next);
  }

  /** The most that an unsigned run-time bound can be, going by its outermost operator. */
  private static BigInteger highest(Expr bound, Type.Word type) {
    if (bound instanceof Expr.Convert convert
        && !convert.signed()
        && convert.operand().type() instanceof Type.Word narrow
        && narrow.bits() < type.bits()) {
      return Type.Word.of(narrow.bits()).max();
    }
    if (!type.isSigned()
        && bound instanceof Expr.Binary node
        && node.op() == BinaryOp.AND
        && node.right() instanceof Expr.Constant mask) {
      return mask.value().min(type.max());
    }
    return type.max();
  }

  private Expr limit(Type.Word type) {
    return integer(loop.down() ? type.min() : type.max());
  }

  /** Steps the counter, and gives the flag that says whether it wrapped. */
  private Expr advanceWithOverflow(LoweredBlock out) {
    Type.Word type = (Type.Word) counter.type();
    Type.Word plain = Type.Word.of(type.bits());
    // A `ui` or `si` value must never overflow, so its bits are stepped in a plain word.
    Place.Var bits =
        type.equals(plain)
            ? counter
            : out.hold(counter.variable().name(), Values.as(plain, counter));
    Expr stride = Values.as(plain, step);
    Place.Var wrapped = out.register("wrapped", Type.BOOL);
    Expr immediate =
        type.bits() < Long.SIZE
            ? new Expr.Truth(true)
            : apply(BinaryOp.LESS_OR_EQUAL, step, Expr.integer(Integer.MAX_VALUE));
    out.choose(
        immediate,
        narrow -> advance(bits, stride, wrapped, narrow),
        wide -> advance(bits, wide.hold("step", stride), wrapped, wide));
    if (!bits.equals(counter)) {
      out.assign(counter, Values.as(type, bits));
    }
    return wrapped;
  }

  private void advance(Place.Var bits, Expr stride, Place.Var wrapped, LoweredBlock out) {
    Type.Word type = (Type.Word) counter.type();
    if (type.isSigned()) {
      Instruction add = out.instruction((loop.down() ? "SUB_" : "ADD_") + type.bits());
      List<Place> targets = new ArrayList<>();
      for (Port port : add.outputs()) {
        if (port instanceof Port.InFlag result) {
          targets.add(
              result.flag().role() == Flag.Role.OVERFLOW
                  ? wrapped
                  : new Place.Discard(Type.BOOL, out.span()));
        } else {
          targets.add(bits);
        }
      }
      out.add(
          new Statement.Operation(
              targets, new Operator.Intrinsic(add), List.of(bits, stride), out.site()));
    } else {
      Operator.Kind kind =
          loop.down() ? Operator.Kind.SUBTRACT_WITH_BORROW : Operator.Kind.ADD_WITH_CARRY;
      out.add(
          new Statement.Operation(
              List.of(wrapped, bits),
              new Operator.Primitive(kind, type.bits()),
              List.of(bits, stride, new Expr.Truth(false)),
              out.site()));
    }
  }

  private void unrolled(LoweredBlock out) {
    Expr start =
        LoopParts.fixed(
            "start", LoopParts.unrolledEnd("start", loop.start(), counter, out), counter, out);
    Expr bound = LoopParts.unrolledEnd("bound", loop.bound(), counter, out);
    Expr stride = LoopParts.fixed("step", step, counter, out);
    Unrolling unrolling = new Unrolling(out);
    Place.Var value = unrolling.constantFor(counter);
    if (!value.equals(counter) && !Statement.exits(loop.body()).isEmpty()) {
      // Jasmin's tools cannot see that each way out of the loop sets the counter.
      out.assign(counter, Values.as(counter.type(), start));
    }
    if (stride.equals(ONE)) {
      out.unrolled(value, start, bound, loop.down(), copy -> body(unrolling, copy));
    } else {
      Place.Var turn = out.inlineInt(counter.variable().name() + "_turn");
      out.unrolled(
          turn,
          ZERO,
          turns(start, bound, stride),
          false,
          copy -> {
            copy.assign(value, advanced(start, times(turn, stride)));
            body(unrolling, copy);
          });
    }
    if (counter.type() instanceof Type.Word type) {
      Expr past = firstPast(start, bound, stride);
      Expr last =
          stride.equals(ONE) ? past : Values.choice(apply(before, limit(type), past), bound, past);
      out.assign(counter, Values.as(type, last));
    }
  }

  private void body(Unrolling unrolling, LoweredBlock copy) {
    List<Statement> body = unrolling.block(loop.body());
    unrolling.assignWhereStillRead(copy);
    copy.onExit(turn -> turn.lower(body), unrolling::assignAll);
  }

  /** How often the body runs, or a number below 1 if it never does. */
  private Expr turns(Expr start, Expr bound, Expr stride) {
    Expr distance = loop.down() ? minus(start, bound) : minus(bound, start);
    return stride.equals(ONE)
        ? distance
        : apply(BinaryOp.DIVIDE, plus(distance, minus(stride, ONE)), stride);
  }

  /** The first value that fails the test, as an unbounded integer. */
  private Expr firstPast(Expr start, Expr bound, Expr stride) {
    Expr past =
        stride.equals(ONE) ? bound : advanced(start, times(turns(start, bound, stride), stride));
    return Values.choice(apply(before, start, bound), past, start);
  }

  private Expr advanced(Expr from, Expr distance) {
    return loop.down() ? minus(from, distance) : plus(from, distance);
  }
}
