package org.loops.dsl.validator.layout;

import com.google.common.base.Equivalence;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.LaidOutProgram.Placement;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Symbols;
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
  private final Map<Variable, Datum> data = new HashMap<>();
  private final Set<Statement> dropped = Sets.newIdentityHashSet();
  private final Set<Variable> mirrored = new HashSet<>();

  Homes(LaidOutProgram laidOut, Function expanded) {
    this.laidOut = laidOut;
    this.frame = laidOut.frames().get(expanded.name());
    laidOut.data().forEach(datum -> data.put(datum.global().variable(), datum));
    Set<Object> kept = new HashSet<>();
    Statement.walk(
        laidOut.program().functionsByName().get(expanded.name()).body(),
        each ->
            Collections.addAll(kept, likeness(each), List.of(likeness(each), copiedSlot(each))));
    for (Statement statement : Statement.flatten(expanded.body())) {
      boolean isSimple =
          statement instanceof Statement.Assign || statement instanceof Statement.Operation;
      Optional<Variable> slot = copiedSlot(statement);
      Object wanted = slot.isEmpty() ? likeness(statement) : List.of(likeness(statement), slot);
      if (isSimple && !kept.contains(wanted)) {
        dropped.add(statement);
        mirrored.addAll(statement.effects().mentions());
      }
    }
  }

  /** What a statement has in common with the one that layout makes of it. */
  private Object likeness(Statement statement) {
    List<Object> traits = new ArrayList<>(List.of(Equivalence.identity().wrap(statement.site())));
    for (Place target : statement.targets()) {
      if (target instanceof Place.Var whole && isSlotted(whole.variable())) {
        traits.add(placement(whole.variable()).owner());
      }
    }
    return traits;
  }

  /** It tells apart the assignments that one {@code #unspill} has become. */
  private Optional<Variable> copiedSlot(Statement statement) {
    return statement instanceof Statement.Assign assign
            && assign.value() instanceof Place.Var whole
            && isSlotted(whole.variable())
        ? Optional.of(placement(whole.variable()).owner())
        : Optional.empty();
  }

  /**
   * Whether the statement seems to be gone from the laid-out tree, as one that only computes an
   * unused address is. It then neither reads nor writes the slot of a word or a pointer.
   */
  boolean isDropped(Statement statement) {
    return dropped.contains(statement);
  }

  /** That of a pointer is where its address is kept. */
  Optional<Home> of(Variable variable) {
    Placement place = placement(variable);
    if (data.containsKey(place.owner())) {
      return Optional.of(new Home(place.owner(), place.offset()));
    }
    return Optional.ofNullable(frame.offsets().get(place.owner()))
        .map(offset -> new Home(FRAME, offset + place.offset()));
  }

  private Placement placement(Variable variable) {
    return laidOut.placements().getOrDefault(variable, new Placement(variable, 0));
  }

  private boolean isSlotted(Variable variable) {
    return (!variable.isArray() || variable.storage().isPointer()) && of(variable).isPresent();
  }

  int bytes(Object region) {
    return region.equals(FRAME) ? frame.size() : data.get(region).global().bytes();
  }

  int alignment(Object region) {
    return region.equals(FRAME) ? frame.alignment() : data.get(region).alignment();
  }

  Residence residence(Symbols inputs, int pointerBits) {
    return new Residence() {
      @Override
      public Optional<Term> address(Variable variable) {
        return of(variable).map(home -> inputs.word(home.region(), pointerBits).add(home.offset()));
      }

      @Override
      public boolean isMirrored(Variable variable) {
        return mirrored.contains(variable);
      }

      @Override
      public Residence in(Statement statement) {
        return isDropped(statement)
            ? variable -> isSlotted(variable) ? Optional.empty() : address(variable)
            : this;
      }
    };
  }
}
