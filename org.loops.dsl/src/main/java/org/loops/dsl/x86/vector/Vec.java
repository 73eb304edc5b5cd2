package org.loops.dsl.x86.vector;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;

/** An operand of a vector instruction, before it has a variable. */
sealed interface Vec {
  /** Whether it is the same in every block, as a constant is. */
  default boolean isInvariant() {
    return this instanceof Literal || this instanceof Immediate;
  }

  /** Whether it is better computed anew for each use than kept in a register between them. */
  default boolean isRepeatable() {
    return isInvariant();
  }

  /** What it is computed from. */
  default List<Vec> operands() {
    return this instanceof Computed computed ? computed.inputs : List.of();
  }

  /** A vector of constants, which lies in read-only data. */
  record Literal(BigInteger value, int bits) implements Vec {}

  /** A control byte or a count. */
  record Immediate(int value) implements Vec {}

  /** A word of memory. {@code block} keeps apart the loads that stores may lie between. */
  record InMemory(AccessStream stream, int offset, int bits, int block) implements Vec {
    @Override
    public boolean isInvariant() {
      return stream.stride() == 0 && block == 0;
    }

    /** In a segmented block, streams of one stride are apart unless they have one base. */
    boolean mayOverlap(InMemory other) {
      boolean isPrivate = stream.stride() == 0;
      return stream.mayMeet(other.stream)
          && stream.stride() == other.stream.stride()
          && ((isPrivate && !stream.equals(other.stream))
              || (offset < other.offset + other.bits / 8 && other.offset < offset + bits / 8));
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
  record Held(Place place, int version) implements Vec {}

  /** The result of an instruction. {@link VectorOps} makes one for each value. */
  final class Computed implements Vec {
    /** A bound keeps the code linear in the size of the graph. */
    private static final int LONGEST_REPEATED = 12;

    final Instruction instruction;
    final List<Vec> inputs;
    final Optional<Node.Origin> origin;
    private final boolean invariant;

    /** How many instructions it takes if no value is shared, or {@link #LONGEST_REPEATED} + 1. */
    private final int length;

    Computed(Instruction instruction, List<Vec> inputs, Optional<Node.Origin> origin) {
      this.origin = origin;
      this.instruction = instruction;
      this.inputs = inputs;
      this.invariant = inputs.stream().allMatch(Vec::isInvariant);
      int before =
          inputs.stream().mapToInt(input -> input instanceof Computed each ? each.length : 0).sum();
      this.length = 1 + Math.min(before, LONGEST_REPEATED);
    }

    @Override
    public boolean isInvariant() {
      return invariant;
    }

    @Override
    public boolean isRepeatable() {
      return invariant && length <= LONGEST_REPEATED;
    }

    /** A plain load, which its only user may make itself. */
    boolean isLoad() {
      return instruction.family().equals("VMOVDQU");
    }
  }
}
