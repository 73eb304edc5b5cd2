package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.VectorOps.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.graph.ScalarCode;
import org.loops.dsl.lowering.vector.legality.Reduction;

/**
 * The registers in which blocks of one shape gather a reduction. An operation that cannot carry
 * works in the narrowest lanes that hold its operands. A sum adds neighbouring lanes as it widens
 * them.
 */
final class Accumulator {
  private final Reduction reduction;
  private final BlockShape shape;
  private final VectorOps ops;

  /** What the iterations contribute, or the two 16-bit factors of that. */
  final List<Node> operands;

  /** How a contribution is extended to the variable's width. */
  private final boolean signed;

  private final Op op;
  private final int bits;
  final List<Place.Var> registers = new ArrayList<>();
  private int writes;

  /** With {@code mayGetNone}, a block may skip the statement that contributes. */
  Accumulator(
      Reduction reduction,
      Narrowing narrowing,
      BlockShape shape,
      VectorOps ops,
      int copies,
      boolean mayGetNone) {
    this.reduction = reduction;
    this.shape = shape;
    this.ops = ops;
    if (reduction instanceof Reduction.Fold fold) {
      Node whole = fold.contribution();
      boolean sums = fold.op() == Op.ADD;
      // Each doubling of a sum's lanes halves their number, which must not fall below one.
      int least = sums ? Math.max(8, whole.bits / shape.perHalf()) : 8;
      // All ones in a byte are neutral only beside another byte.
      least = mayGetNone && (fold.op() == Op.AND || fold.op().isExtremum()) ? whole.bits : least;
      Optional<Node> product = sums && least <= Short.SIZE ? shortProduct(whole) : Optional.empty();
      boolean preferSigned = fold.op().isSigned() || (sums && whole.fits(Short.SIZE - 1, false));
      Narrowing.Lane lane = narrowing.lane(List.of(whole), least, preferSigned);
      int width = product.isPresent() ? Short.SIZE : lane.bits();
      List<Node> sources = product.map(each -> each.operands).orElse(List.of(whole));
      operands = sources.stream().map(each -> narrowing.low(each, width)).toList();
      signed = product.isPresent() ? !whole.fits(Integer.SIZE - 1, false) : lane.signed();
      op =
          fold.op().isExtremum()
              ? Op.extremum(fold.op().isMinimum(), fold.op().isSigned() && signed)
              : fold.op();
      bits = sums ? whole.bits : lane.bits();
    } else {
      operands = List.of(narrowing.witness(((Reduction.AnyOf) reduction).condition()));
      signed = false;
      op = Op.OR;
      bits = operands.get(0).bits;
    }
    Place.Named variable = reduction.variable();
    String name = variable.variable().name() + VectorOps.LANES;
    for (int copy = 0; copy < copies; copy++) {
      registers.add(CodeBuffer.register(name, Type.Word.of(shape.bits()), variable.span()));
    }
  }

  /** The product of two signed 16-bit words that the contribution is, if VPMADDWD can sum it. */
  private static Optional<Node> shortProduct(Node whole) {
    boolean isExtension = whole.op == Op.ZERO_EXTEND || whole.op == Op.SIGN_EXTEND;
    Node product =
        isExtension && whole.left().fits(whole.left().bits - 1, whole.op.isSigned())
            ? whole.left()
            : whole;
    return Optional.of(product)
        .filter(each -> each.op == Op.MULTIPLY && each.bits >= Integer.SIZE)
        .filter(each -> each.operands.stream().allMatch(factor -> factor.fits(Short.SIZE, true)))
        .filter(each -> whole.bits == Integer.SIZE || each.fits(Integer.SIZE - 1, true));
  }

  List<Effect> start() {
    Vec identity = ops.splat(Reduction.identity(op, bits), bits);
    return registers.stream().map(register -> Effect.copy(held(register), identity)).toList();
  }

  private Vec held(Place register) {
    return new Vec.Held(register, writes);
  }

  /** Successive blocks rotate through the registers, so that none waits for the one before. */
  Effect add(LaneValues values, int block) {
    Place.Var register = registers.get(block % registers.size());
    Vec all = null;
    for (int part = 0; part < shape.parts(operands.get(0).bits); part++) {
      Vec own = values.of(operands.get(0), part);
      own =
          operands.size() == 2
              ? widened(ops.whole("VPMADDWD", own, values.of(operands.get(1), part)), Integer.SIZE)
              : widened(own, operands.get(0).bits);
      all = all == null ? own : ops.apply(op, bits, all, own);
    }
    Effect effect = Effect.execute(held(register), ops.apply(op, bits, held(register), all));
    writes++;
    return effect;
  }

  private Vec widened(Vec words, int lane) {
    if (lane == bits) {
      return words;
    }
    int wide = 2 * lane;
    Vec ones = ops.splat(1, lane);
    if (lane == 8) {
      return widened(ops.whole("VPMADDUBSW", signed ? ones : words, signed ? words : ones), wide);
    }
    if (lane == Short.SIZE && (signed || operands.get(0).bits == 8)) {
      return widened(ops.whole("VPMADDWD", words, ones), wide);
    }
    // With the sign bits flipped, signed lanes are unsigned ones that are too large by half their
    // range.
    Vec unsigned = signed ? ops.xor(words, ops.splat(1L << (lane - 1), lane)) : words;
    Vec even = ops.and(unsigned, ops.splat(Node.mask(lane), wide));
    Vec sums = ops.apply(Op.ADD, wide, even, ops.shift(Op.SHIFT_RIGHT, wide, unsigned, lane));
    return widened(
        signed ? ops.apply(Op.SUBTRACT, wide, sums, ops.splat(1L << lane, wide)) : sums, wide);
  }

  /** Folds the lanes, and then the result into the variable. */
  List<Effect> finish() {
    Vec all =
        registers.stream()
            .map(this::held)
            .reduce((one, other) -> ops.apply(op, bits, one, other))
            .orElseThrow();
    int usedBytes = shape.lanes(operands.get(0).bits) * operands.get(0).bits / 8;
    Place.Named variable = reduction.variable();
    if (reduction instanceof Reduction.AnyOf anyOf) {
      Place.Var zeros = CodeBuffer.register("zeros", Type.Word.U32, variable.span());
      long used = Node.mask(usedBytes) * (shape.halves() == 2 ? 0x10001 : 1);
      return List.of(
          Effect.execute(
              held(zeros), ops.byLane("MOVEMASK", 8, ops.apply(Op.EQUAL, 8, all, ops.zero()))),
          Effect.scalar(out -> anyOf(anyOf, zeros, used, out)));
    }
    VectorOps half = ops.onHalves();
    if (shape.halves() == 2) {
      all = half.apply(op, bits, ops.highHalf(all), all);
    }
    for (int bytes = usedBytes / 2; bytes >= bits / 8; bytes /= 2) {
      all = half.apply(op, bits, all, half.whole("VPSRLDQ", all, control(bytes)));
    }
    Place.Var total =
        CodeBuffer.register("total", Type.Word.of(Math.max(bits, Integer.SIZE)), variable.span());
    return List.of(
        ops.firstLane(all, total),
        Effect.scalar(out -> merge(((Reduction.Fold) reduction).op(), total, out)));
  }

  private static void anyOf(Reduction.AnyOf anyOf, Place.Var zeros, long used, CodeBuffer out) {
    Place.Named variable = anyOf.variable();
    Place.Var value =
        out.hold("value", Values.as(variable.type(), new ScalarCode(out).expr(anyOf.value())));
    if (used != Node.mask(Integer.SIZE)) {
      out.update(zeros, BinaryOp.AND, Expr.word(used, Type.Word.U32));
    }
    Expr anyHit = Values.apply(BinaryOp.NOT_EQUAL, zeros, Expr.word(used, Type.Word.U32));
    out.assign(variable, Values.choice(anyHit, value, variable));
  }

  /** It uses plain words, since a partial result may overflow a {@code ui} or an {@code si}. */
  private void merge(Op wanted, Place.Var total, CodeBuffer out) {
    Place.Named variable = reduction.variable();
    Type.Word plain = Type.Word.of(((Type.Word) variable.type()).bits());
    Expr lane = Values.as(Type.Word.of(bits), total);
    Place.Var result =
        out.hold("result", bits == plain.bits() ? lane : new Expr.Convert(lane, plain, signed));
    Expr before = Values.as(plain, variable);
    if (wanted.isExtremum()) {
      BinaryOp better = wanted.isMinimum() ? BinaryOp.LESS : BinaryOp.GREATER;
      Expr keeps = new Expr.Binary(better, before, result, plain, wanted.isSigned(), 1);
      out.assign(result, Values.choice(keeps, before, result));
    } else {
      out.update(result, ScalarCode.operator(wanted), before);
    }
    out.assign(variable, Values.as(variable.type(), result));
  }
}
