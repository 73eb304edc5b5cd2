package org.loops.dsl.x86.vector;

import static org.loops.dsl.x86.vector.BlockShape.HALF_BITS;

import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.vector.Vec.Computed;

/**
 * The operations on registers of one size, also those for which AVX2 needs several instructions.
 * All are on the DOIT list as jasmin-ct has it, which rules out VSHUFPS and VPMINS.
 */
final class VectorOps {
  /** Ends the name of a vector, whose start is that of the variable in the source. */
  static final String LANES = "_lanes";

  private record Key(Instruction instruction, List<Vec> inputs) {}

  private final Map<Key, Computed> made = new HashMap<>();
  final int bits;

  private Optional<Node.Origin> origin = Optional.empty();

  VectorOps(int bits) {
    this.bits = bits;
  }

  /** The names that the source has for those vectors, as far as it has any. */
  static List<String> sourceNames(Collection<Variable> vectors) {
    return vectors.stream()
        .map(Variable::name)
        .filter(name -> name.endsWith(LANES))
        .map(name -> name.substring(0, name.length() - LANES.length()))
        .sorted()
        .toList();
  }

  /** Gives the instructions that it makes that origin. */
  <T> T making(Node.Origin own, Supplier<T> instructions) {
    Optional<Node.Origin> outer = origin;
    origin = Optional.of(own);
    T made = instructions.get();
    origin = outer;
    return made;
  }

  VectorOps onHalves() {
    return bits == HALF_BITS ? this : new VectorOps(HALF_BITS);
  }

  Computed named(String name, Vec... inputs) {
    Key key = new Key(InstructionSet.get(name), List.of(inputs));
    return made.computeIfAbsent(
        key, absent -> new Computed(key.instruction(), key.inputs(), origin));
  }

  Computed whole(String family, Vec... inputs) {
    return named(family + "_" + bits, inputs);
  }

  Computed byLane(String family, int lane, Vec... inputs) {
    return named(family + "_" + bits / lane + "u" + lane, inputs);
  }

  static Vec control(int value) {
    return new Vec.Immediate(value);
  }

  Vec literal(int lane, IntToLongFunction values) {
    BigInteger all = BigInteger.ZERO;
    for (int at = bits / lane - 1; at >= 0; at--) {
      all = all.shiftLeft(lane).or(Term.constant(values.applyAsLong(at), lane).value());
    }
    return new Vec.Literal(all, bits);
  }

  Vec splat(long value, int lane) {
    return literal(lane, at -> value);
  }

  Vec zero() {
    return new Vec.Literal(BigInteger.ZERO, bits);
  }

  Vec broadcast(Node scalar, int lane) {
    return byLane("VPBROADCAST", lane, named("VMOV_64", new Vec.Scalar(scalar)));
  }

  Computed load(Vec.InMemory word) {
    return named("VMOVDQU_" + word.bits(), word);
  }

  Computed highHalf(Vec vector) {
    return named("VEXTRACTI128", vector, control(1));
  }

  /** Moves the lowest 32 or 64 bits into a general register. */
  Effect firstLane(Vec vector, Place.Var word) {
    int size = ((Type.Word) word.type()).bits();
    return Effect.execute(new Vec.Held(word, 0), named("VPEXTR_" + size, vector, control(0)));
  }

  Computed and(Vec left, Vec right) {
    return whole("VPAND", left, right);
  }

  Computed or(Vec left, Vec right) {
    return whole("VPOR", left, right);
  }

  Computed xor(Vec left, Vec right) {
    return whole("VPXOR", left, right);
  }

  Computed blend(Vec mask, Vec then, Vec otherwise) {
    return byLane("BLENDV", 8, otherwise, then, mask);
  }

  Vec signs(Vec words, int lane) {
    return byLane("VPCMPGT", lane, zero(), words);
  }

  Vec unpack(boolean high, int lane, Vec even, Vec odd) {
    return byLane(high ? "VPUNPCKH" : "VPUNPCKL", lane, even, odd);
  }

  /** An operation on two vectors, other than a shift. */
  Computed apply(Op op, int lane, Vec left, Vec right) {
    return switch (op) {
      case ADD -> byLane("VPADD", lane, left, right);
      case SUBTRACT -> byLane("VPSUB", lane, left, right);
      case AVERAGE -> byLane("VPAVG", lane, left, right);
      case AND -> and(left, right);
      case OR -> or(left, right);
      case XOR -> xor(left, right);
      case EQUAL -> byLane("VPCMPEQ", lane, left, right);
      case SIGNED_GREATER -> byLane("VPCMPGT", lane, left, right);
      case MULTIPLY -> lane == 8 ? byteProducts(left, right) : byLane("VPMULL", lane, left, right);
      case HIGH_PRODUCT, SIGNED_HIGH_PRODUCT -> highProducts(op.isSigned(), lane, left, right);
      case MIN, MAX, SIGNED_MIN, SIGNED_MAX -> extremum(op, lane, left, right);
      default -> throw new IllegalArgumentException(op + " has no vector form");
    };
  }

  private Computed byteProducts(Vec left, Vec right) {
    Vec lowBytes = splat(0xff, Short.SIZE);
    Vec even = and(byLane("VPMULL", Short.SIZE, left, right), lowBytes);
    Vec high = shift(Op.SHIFT_RIGHT, Short.SIZE, left, 8);
    Vec odd = byLane("VPMULL", Short.SIZE, high, whole("VPANDN", lowBytes, right));
    return or(even, odd);
  }

  /** The whole products of the even 32-bit lanes. */
  Computed wideProducts(boolean signed, Vec left, Vec right) {
    return whole(signed ? "VPMUL" : "VPMULU", left, right);
  }

  private Computed highProducts(boolean signed, int lane, Vec left, Vec right) {
    if (lane == Short.SIZE) {
      return byLane(signed ? "VPMULH" : "VPMULHU", lane, left, right);
    }
    Vec even = oddLanes(wideProducts(signed, left, right));
    Vec odd = wideProducts(signed, oddLanes(left), oddLanes(right));
    return byLane("VPBLEND", lane, even, odd, control(0xaa));
  }

  private Vec oddLanes(Vec words) {
    boolean isSplat =
        words instanceof Vec.Literal known
            && known.equals(splat(known.value().intValue(), Integer.SIZE));
    return isSplat ? words : whole("VMOVSHDUP", words);
  }

  private Computed extremum(Op op, int lane, Vec left, Vec right) {
    if (lane < Long.SIZE && op != Op.SIGNED_MIN) {
      return byLane(
          (op.isMinimum() ? "VPMIN" : "VPMAX") + (op.isSigned() ? "S" : "U"), lane, left, right);
    }
    UnaryOperator<Vec> signed =
        words -> op.isSigned() ? words : xor(words, splat(Long.MIN_VALUE, lane));
    Vec greater = byLane("VPCMPGT", lane, signed.apply(left), signed.apply(right));
    return op.isMinimum() ? blend(greater, right, left) : blend(greater, left, right);
  }

  Vec shift(Op op, int lane, Vec words, int count) {
    if (op == Op.SHIFT_LEFT && count == 1) {
      return apply(Op.ADD, lane, words, words);
    }
    if (op.isSigned() && (lane == 8 || lane == Long.SIZE)) {
      if (count == lane - 1) {
        return signs(words, lane);
      }
      Vec sign = splat(1L << (lane - 1 - count), lane);
      return apply(Op.SUBTRACT, lane, xor(shift(Op.SHIFT_RIGHT, lane, words, count), sign), sign);
    }
    Vec shifted = byLane(shiftFamily(op), Math.max(lane, Short.SIZE), words, control(count));
    return lane == 8
        ? and(shifted, splat(op == Op.SHIFT_LEFT ? 0xff << count : 0xff >> count, lane))
        : shifted;
  }

  /** By a count in each lane. In lanes of 16 bits they must all be the same. */
  Vec shift(Op op, int lane, Vec words, Vec counts) {
    if (lane == Short.SIZE) {
      return byLane(shiftFamily(op), lane, words, and(counts, splat(0xffff, Long.SIZE)));
    }
    if (op.isSigned()) {
      Vec signs = signs(words, lane);
      return xor(shift(Op.SHIFT_RIGHT, lane, xor(words, signs), counts), signs);
    }
    return byLane(shiftFamily(op) + "V", lane, words, counts);
  }

  private static String shiftFamily(Op op) {
    return op == Op.SHIFT_LEFT ? "VPSLL" : op.isSigned() ? "VPSRA" : "VPSRL";
  }
}
