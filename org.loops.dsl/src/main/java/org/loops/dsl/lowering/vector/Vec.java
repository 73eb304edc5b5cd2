package org.loops.dsl.lowering.vector;

import java.math.BigInteger;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Place;

/** An operand of a vector instruction, before it has a variable. */
sealed interface Vec {
  /** Whether it is the same in every block. */
  boolean isInvariant();

  /** A vector of constants, which lies in read-only data. */
  record Literal(BigInteger value, int bits) implements Vec {
    @Override
    public boolean isInvariant() {
      return true;
    }
  }

  /** A control byte or a count. */
  record Immediate(int value) implements Vec {
    @Override
    public boolean isInvariant() {
      return true;
    }
  }

  /** A word of memory. {@code block} keeps apart the loads that stores may lie between. */
  record InMemory(AccessStream stream, int offset, int bits, int block) implements Vec {
    @Override
    public boolean isInvariant() {
      return stream.stride() == 0;
    }
  }

  /** A value in the low bits of a general register. */
  record Scalar(Node value) implements Vec {
    @Override
    public boolean isInvariant() {
      return !value.varies;
    }
  }

  /** A variable that outlives the block. {@code version} counts the writes to it so far. */
  record Held(Place place, int version) implements Vec {
    @Override
    public boolean isInvariant() {
      return false;
    }
  }

  /** The result of an instruction. {@link VectorOps} makes one for each value. */
  final class Computed implements Vec {
    final Instruction instruction;
    final List<Vec> inputs;
    private final boolean invariant;

    Computed(Instruction instruction, List<Vec> inputs) {
      this.instruction = instruction;
      this.inputs = inputs;
      this.invariant = inputs.stream().allMatch(Vec::isInvariant);
    }

    @Override
    public boolean isInvariant() {
      return invariant;
    }

    /** A plain load, which its only user may make itself. */
    boolean isLoad() {
      return instruction.family().equals("VMOVDQU");
    }
  }
}
