package org.loops.dsl.validator.layout;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.validator.product.Symbols;
import org.loops.dsl.validator.tree.Residence;

/**
 * Where the compiler says that the variables of one function are, in both trees. The check of
 * sharing and the proof read the same answers here, so a wrong one makes either of them fail.
 */
final class Homes {
  static final String FRAME = "the frame";

  /** So many bytes into the frame, or into a global. */
  record Home(Object region, int offset) {}

  private final LaidOutProgram laidOut;
  private final Frame frame;
  private final Set<Variable> kept;
  private final Map<Variable, Datum> data = new HashMap<>();

  Homes(LaidOutProgram laidOut, String function) {
    this.laidOut = laidOut;
    this.frame = laidOut.frames().get(function);
    this.kept = laidOut.program().functionsByName().get(function).variables();
    laidOut.data().forEach(datum -> data.put(datum.global().variable(), datum));
  }

  /** That of a pointer is where its address is kept. A word that is never used may have none. */
  Optional<Home> of(Variable variable) {
    LaidOutProgram.Placement place =
        laidOut.placements().getOrDefault(variable, new LaidOutProgram.Placement(variable, 0));
    Variable owner = place.owner();
    if (data.containsKey(owner)) {
      return Optional.of(new Home(owner, place.offset()));
    }
    return Optional.ofNullable(frame.offsets().get(owner))
        .filter(offset -> owner.isArray() || kept.contains(owner))
        .map(offset -> new Home(FRAME, offset + place.offset()));
  }

  int bytes(Object region) {
    return region.equals(FRAME) ? frame.size() : data.get(region).global().bytes();
  }

  int alignment(Object region) {
    return region.equals(FRAME) ? frame.alignment() : data.get(region).alignment();
  }

  Residence residence(Symbols inputs, int pointerBits) {
    return variable ->
        of(variable).map(home -> inputs.word(home.region(), pointerBits).add(home.offset()));
  }
}
