package org.loops.dsl.ir;

import java.util.OptionalInt;
import org.loops.dsl.arch.Instruction;

/** What a {@link Statement.Operation} does. */
public sealed interface Operator {
  /** Whether it must run even when nothing reads its results. */
  boolean hasSideEffect();

  /**
   * One machine instruction, whose targets and inputs match the row's ports. Under a cast such as
   * {@code (256u)#VPAND(x, y)}, {@code widenedTo} is the width of the zero-extended result.
   */
  record Intrinsic(Instruction instruction, OptionalInt widenedTo) implements Operator {
    public Intrinsic(Instruction instruction) {
      this(instruction, OptionalInt.empty());
    }

    @Override
    public boolean hasSideEffect() {
      return instruction.hasSideEffect();
    }
  }

  /** An operation of the language itself, on words of {@code bits} bits where that matters. */
  record Primitive(Kind kind, int bits) implements Operator {
    @Override
    public boolean hasSideEffect() {
      return kind == Kind.RANDOMBYTES || kind == Kind.INIT_MSF;
    }
  }

  /** The primitives, with their targets and inputs. */
  enum Kind {
    /** {@code cf, r = a + b + c}; the carry in is {@code false} when left out. */
    ADD_WITH_CARRY,
    /** {@code cf, r = a - b - c}. */
    SUBTRACT_WITH_BORROW,
    /** {@code high, low = a * b}, unsigned. */
    WIDE_MULTIPLY,
    /** {@code of, cf, sf, pf, zf, r = #set0()} up to 64 bits, and {@code r = #set0_128()} above. */
    SET0,
    /** {@code a, b = #swap(c, d)} on words or arrays. */
    SWAP,
    /** {@code a = #copy(b)} on arrays or slices, in words of that size. */
    COPY,
    /** No targets; the inputs are variables. */
    SPILL,
    /** The targets are variables; no inputs. */
    UNSPILL,
    /** {@code a = #randombytes(b)}. */
    RANDOMBYTES,
    /** No targets and one input; no code. */
    DECLASSIFY,
    /** {@code msf = #init_msf()}. */
    INIT_MSF,
    /** {@code msf = #update_msf(condition, msf)}. */
    UPDATE_MSF,
    /** {@code msf = #mov_msf(msf)}. */
    MOV_MSF,
    /** {@code x = #protect(x, msf)}. */
    PROTECT,
    /** {@code p = #protect_ptr(p, msf)}. */
    PROTECT_PTR
  }
}
