package org.loops.dsl.lowering;

import static org.loops.dsl.ir.Values.ONE;
import static org.loops.dsl.ir.Values.ZERO;
import static org.loops.dsl.ir.Values.apply;
import static org.loops.dsl.ir.Values.asInt;
import static org.loops.dsl.ir.Values.integer;
import static org.loops.dsl.ir.Values.minus;
import static org.loops.dsl.lowering.block.LoweredBlock.lowering;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.IterationSpace;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.block.LoweredBlock;

/**
 * {@code for x = a to b, step { body }} becomes {@code x = a; while (x < b) { body x += step; }},
 * with a guard where {@code x} could wrap. An unrolled one becomes Jasmin's own {@code for}.
 */
final class CountedLoops {
  private final ForLoop loop;
  private final IterationSpace space;
  private final Place.Var counter;
  private final Expr step;

  CountedLoops(ForLoop loop) {
    this.loop = loop;
    this.space = loop.space();
    this.counter = space.element();
    this.step = Values.folded(space.step());
  }

  void lower(LoweredBlock out) {
    checkStep(out);
    if (loop.isUnrolled()) {
      unrolled(out);
    } else {
      rolled(out);
    }
  }

  private void checkStep(LoweredBlock out) {
    String rule = "the step of this loop must be a positive compile-time constant";
    Diagnostic notPositive =
        Diagnostic.of(Code.BAD_STEP, out.span(), rule)
            .cure("`downto` counts down, also with a positive step");
    out.require(apply(BinaryOp.GREATER, step, ZERO), step, notPositive);
    if (counter.type() instanceof Type.Word type) {
      String message = "the step of this loop does not fit `%s`, which is `%s`";
      Diagnostic tooLarge =
          Diagnostic.of(Code.BAD_STEP, out.span(), message.formatted(counter.variable(), type));
      out.require(apply(BinaryOp.LESS_OR_EQUAL, step, integer(type.max())), step, tooLarge);
    }
  }

  private void rolled(LoweredBlock out) {
    Expr start = LoopEnds.checked(space.from(), counter, out);
    Expr written = LoopEnds.checked(space.to(), counter, out);
    Expr mayWrap = mayWrap(start, written);
    BinaryOp forwards = space.down() ? BinaryOp.SUBTRACT : BinaryOp.ADD;
    BinaryOp before = space.down() ? BinaryOp.GREATER : BinaryOp.LESS;
    Expr bound = LoopEnds.comparable(written, counter, out);
    out.assign(counter, start);
    Expr stride = Values.as(counter.type(), step);
    List<Statement> body =
        out.block(
            inner -> {
              CounterSpills.around(loop.spill(), counter, inner, lowering(loop.body()));
              inner.choose(
                  mayWrap,
                  guarded ->
                      guarded.when(advanceWithOverflow(guarded), end -> end.assign(counter, bound)),
                  plain -> plain.update(counter, forwards, stride));
            });
    Expr goesOn = Expr.Binary.of(before, counter, bound, counter.type());
    out.loop(Optional.of(counter.variable()), List.of(), goesOn, body);
  }

  /**
   * Whether the last step may leave the counter's type, as a compile-time condition. Unless all is
   * constant, that step is taken to start just one short of the farthest bound.
   */
  private Expr mayWrap(Expr start, Expr bound) {
    Expr next;
    if (start instanceof Expr.Constant
        && bound instanceof Expr.Constant
        && step instanceof Expr.Constant) {
      next = space.between(start, bound, step).firstPast();
    } else {
      Expr farthest =
          Values.isStatic(bound)
              ? asInt(bound)
              : space.down() ? space.limit() : integer(highest(bound));
      if (farthest.equals(space.limit())) {
        return apply(BinaryOp.GREATER, step, ONE);
      }
      next = space.advanced(farthest, minus(step, ONE));
    }
    return step.equals(ONE) ? new Expr.Truth(false) : space.isShortOf(space.limit(), next);
  }

  /** The most that an unsigned run-time bound can be, going by its outermost operator. */
  private BigInteger highest(Expr bound) {
    Type.Word type = (Type.Word) counter.type();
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

  /** Steps the counter, and gives the condition that it wrapped. */
  private Expr advanceWithOverflow(LoweredBlock out) {
    Type.Word type = (Type.Word) counter.type();
    Type.Word plain = Type.Word.of(type.bits());
    // A `ui` or `si` value must never overflow, so its bits are stepped in a plain word.
    Place.Var bits =
        type.equals(plain)
            ? counter
            : out.hold(counter.variable().name(), Values.as(plain, counter));
    Expr stride = Values.as(plain, step);
    Expr wrapped;
    if (out.target()
        .instructionFor(Idiom.ADD_WITH_FLAGS, type.bits())
        .filter(row -> Values.isRegister(bits) || takesMemory(row))
        .isPresent()) {
      wrapped = advanceIntoFlag(bits, stride, out);
    } else {
      out.update(bits, space.down() ? BinaryOp.SUBTRACT : BinaryOp.ADD, stride);
      wrapped = hasComeRound();
    }
    if (!bits.equals(counter)) {
      out.assign(counter, Values.as(type, bits));
    }
    return wrapped;
  }

  private static boolean takesMemory(Instruction row) {
    return row.forms().stream()
        .anyMatch(form -> form.operands().get(0).stream().anyMatch(Form.Kind::isMemory));
  }

  /** Only a step that wraps ends less than a step from the other end of the type. */
  private Expr hasComeRound() {
    Type.Word type = (Type.Word) counter.type();
    Expr nearest = space.advanced(integer(space.down() ? type.max() : type.min()), step);
    BinaryOp behind = space.down() ? BinaryOp.GREATER : BinaryOp.LESS;
    return Expr.Binary.of(behind, counter, Values.as(type, nearest), type);
  }

  private Expr advanceIntoFlag(Place.Var bits, Expr stride, LoweredBlock out) {
    Place.Var wrapped = out.register("wrapped", Type.BOOL);
    Expr immediate =
        ((Type.Word) bits.type()).bits() < out.pointer().bits()
            ? new Expr.Truth(true)
            : apply(BinaryOp.LESS_OR_EQUAL, step, widestImmediate(out.target()));
    out.choose(
        immediate,
        narrow -> advance(bits, stride, wrapped, narrow),
        wide -> advance(bits, wide.hold("step", stride), wrapped, wide));
    return clearsCarry(out) ? Expr.not(wrapped) : wrapped;
  }

  /** Whether the step says that it has borrowed by leaving the carry clear. */
  private boolean clearsCarry(LoweredBlock out) {
    return space.down()
        && !Type.isSigned(counter.type())
        && out.target().flag(Flag.Role.CARRY).orElseThrow().isClearOnBorrow();
  }

  private static Expr widestImmediate(Target target) {
    long widest = Long.MAX_VALUE;
    while (widest > 0 && !target.isImmediate(widest)) {
      widest >>= 1;
    }
    return Expr.integer(widest);
  }

  private void advance(Place.Var bits, Expr stride, Place.Var wrapped, LoweredBlock out) {
    Type.Word type = (Type.Word) counter.type();
    if (type.isSigned()) {
      Idiom idiom = space.down() ? Idiom.SUBTRACT_WITH_FLAGS : Idiom.ADD_WITH_FLAGS;
      out.withFlag(idiom, bits, Flag.Role.OVERFLOW, wrapped, bits, stride);
    } else if (clearsCarry(out)) {
      out.withFlag(Idiom.SUBTRACT_WITH_FLAGS, bits, Flag.Role.CARRY, wrapped, bits, stride);
    } else {
      Operator.Kind kind =
          space.down() ? Operator.Kind.SUBTRACT_WITH_BORROW : Operator.Kind.ADD_WITH_CARRY;
      Operator withCarry = new Operator.Primitive(kind, type.bits());
      out.operate(List.of(wrapped, bits), withCarry, bits, stride, new Expr.Truth(false));
    }
  }

  private void unrolled(LoweredBlock out) {
    Expr start = LoopEnds.fixed("start", LoopEnds.known(space.from(), counter, out), counter, out);
    Expr bound = LoopEnds.known(space.to(), counter, out);
    IterationSpace known = space.between(start, bound, LoopEnds.fixed("step", step, counter, out));
    UnrolledCounters counters = new UnrolledCounters(out);
    Place.Var value = counters.constantFor(counter);
    if (!value.equals(counter) && !Statement.exits(loop.body()).isEmpty()) {
      // Jasmin's tools cannot see that each way out of the loop sets the counter.
      out.assign(counter, Values.as(counter.type(), start));
    }
    if (step.equals(ONE)) {
      out.unrolled(value, start, bound, space.down(), copy -> body(counters, copy));
    } else {
      Place.Var iteration = out.inlineInt(counter.variable().name() + "_turn");
      Consumer<LoweredBlock> set = copy -> copy.assign(value, known.position(iteration));
      out.unrolled(
          iteration, ZERO, known.count(), false, set.andThen(copy -> body(counters, copy)));
    }
    if (space.stepsPast()) {
      out.assign(counter, Values.as(counter.type(), known.finalValue()));
    }
  }

  private void body(UnrolledCounters counters, LoweredBlock copy) {
    List<Statement> body = counters.block(loop.body());
    counters.assignWhereStillRead(copy);
    copy.onExit(lowering(body), counters::assignAll);
  }
}
