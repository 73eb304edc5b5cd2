package org.loops.dsl.backend.debug;

import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.LaidOutProgram.Placement;

/** What the memory pass has made of the variables of one expanded function. */
record Slots(Frame frame, Map<Variable, Placement> placements, Type.Word pointer) {
  static Slots of(LaidOutProgram laidOut, String function) {
    return new Slots(
        laidOut.frames().get(function), laidOut.placements(), laidOut.program().pointer());
  }

  /** The variable that stands for it in the code: for a pointer, the word with its address. */
  Variable owner(Variable life) {
    return placement(life).owner();
  }

  /** Where in the frame its bytes are or, for a pointer, its address is. */
  Optional<Integer> offset(Variable life) {
    return Optional.ofNullable(frame.offsets().get(owner(life)))
        .map(start -> start + placement(life).offset());
  }

  boolean overlap(Variable one, Variable other) {
    Optional<Integer> first = offset(one);
    Optional<Integer> second = first.flatMap(any -> offset(other));
    return second.isPresent()
        && first.get() < second.get() + bytes(other)
        && second.get() < first.get() + bytes(one);
  }

  private Placement placement(Variable life) {
    return placements.getOrDefault(life, new Placement(life, 0));
  }

  private int bytes(Variable life) {
    Type type = life.storage().isPointer() ? pointer : life.type();
    return type instanceof Type.Array array ? array.bytes() : ((Type.Word) type).bytes();
  }
}
