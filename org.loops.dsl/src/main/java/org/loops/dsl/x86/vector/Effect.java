package org.loops.dsl.x86.vector;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * One step of a block. All other values are computed when a step first needs them.
 *
 * @param inputs what it reads. Scalar code reads nothing, and is left out of estimates
 * @param memory what it stores to
 */
record Effect(List<Vec> inputs, Optional<Vec.InMemory> memory, Consumer<InstructionWriter> action) {

  private static Effect of(List<Vec> inputs, Consumer<InstructionWriter> action) {
    return new Effect(inputs, Optional.empty(), action);
  }

  private static Optional<Vec.InMemory> memory(Vec target) {
    return target instanceof Vec.InMemory word ? Optional.of(word) : Optional.empty();
  }

  /** Keeps a load in a register from here on, if it has uses left. */
  static Effect pin(Vec load) {
    return of(List.of(), writer -> writer.pin(load));
  }

  /** Hands over a register with the value. */
  static Effect take(Vec value, Consumer<Place.Var> taker) {
    return of(List.of(value), writer -> taker.accept(writer.use(value)));
  }

  /** Adds code that reads these values from registers. */
  static Effect using(List<Vec> values, BiConsumer<List<Place.Var>, CodeBuffer> content) {
    return of(
        values, writer -> content.accept(values.stream().map(writer::use).toList(), writer.out));
  }

  /** Computes a value now, since memory is about to change. */
  static Effect compute(Vec value) {
    return of(List.of(value), writer -> writer.compute(value));
  }

  /** {@code target = value}, into memory or a variable. */
  static Effect copy(Vec target, Vec value) {
    return new Effect(List.of(value), memory(target), writer -> writer.copy(target, value));
  }

  /** Runs an instruction whose result goes straight into memory or a variable. */
  static Effect execute(Vec target, Vec.Computed result) {
    return new Effect(result.inputs, memory(target), writer -> writer.execute(target, result));
  }

  static Effect scalar(Consumer<CodeBuffer> content) {
    return of(List.of(), writer -> content.accept(writer.out));
  }

  /** This store, with {@code #[keep]}. */
  Effect kept() {
    return new Effect(inputs, memory, action.andThen(writer -> writer.out.keepLast()));
  }

  /** This store, on the line of its statement. */
  Effect at(Site site) {
    return new Effect(inputs, memory, action.andThen(writer -> writer.out.moveLast(site.bare())));
  }
}
