package org.loops.dsl.x86.vector;

import java.util.List;
import java.util.function.Consumer;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * One step of a block. All other values are computed when a step first needs them.
 *
 * @param inputs what it reads. Scalar code reads nothing, and is left out of estimates
 */
record Effect(List<Vec> inputs, Consumer<InstructionWriter> action) {
  /** Computes a value now, since memory is about to change. */
  static Effect compute(Vec value) {
    return new Effect(List.of(value), writer -> writer.compute(value));
  }

  /** {@code target = value}, into memory or a variable. */
  static Effect copy(Vec target, Vec value) {
    return new Effect(List.of(value), writer -> writer.copy(target, value));
  }

  /** Runs an instruction whose result goes straight into memory or a variable. */
  static Effect execute(Vec target, Vec.Computed result) {
    return new Effect(result.inputs, writer -> writer.execute(target, result));
  }

  static Effect scalar(Consumer<CodeBuffer> content) {
    return new Effect(List.of(), writer -> content.accept(writer.out));
  }

  /** This store, with {@code #[keep]}. */
  Effect kept() {
    return new Effect(inputs, action.andThen(writer -> writer.out.keepLast()));
  }
}
