package org.loops.dsl.checks.secrets.hazards;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CompileTimeValues;

/** The {@link Hazard} of each variable at one point, and of the expressions over them. */
final class HazardState {
  private final CompileTimeValues constants;
  private Map<Variable, Hazard> hazards = new HashMap<>();
  private ValueRanges ranges = new ValueRanges(new HashMap<>());

  /** No branch has come since a fence, so a safe program stays safe. */
  private boolean isFenced;

  private boolean isReached = true;

  HazardState(CompileTimeValues constants) {
    this.constants = constants;
  }

  HazardState copy() {
    HazardState copy = new HazardState(constants);
    copy.become(this);
    return copy;
  }

  void become(HazardState other) {
    hazards = new HashMap<>(other.hazards);
    ranges = other.ranges.copy();
    isFenced = other.isFenced;
    isReached = other.isReached;
  }

  void join(HazardState other, boolean isLoop) {
    if (!isReached) {
      become(other);
    } else if (other.isReached) {
      other.hazards.forEach((variable, hazard) -> hazards.merge(variable, hazard, Hazard::join));
      ranges.join(other.ranges, isLoop);
      isFenced &= other.isFenced;
    }
  }

  ValueRanges ranges() {
    return ranges;
  }

  boolean isReached() {
    return isReached;
  }

  void cutOff() {
    isReached = false;
  }

  boolean isFenced() {
    return isFenced;
  }

  /** After a fence no slice strays, but unwritten bytes stay unwritten. */
  void fence() {
    isFenced = true;
    hazards.replaceAll((variable, hazard) -> hazard.straying(false));
    hazards.values().removeIf(Hazard.NONE::equals);
  }

  void branch() {
    isFenced = false;
  }

  Hazard of(Variable variable) {
    return hazards.getOrDefault(variable, Hazard.NONE);
  }

  /** Of a part of an array, or of a value that is moved as a whole. */
  Hazard of(Expr value) {
    if (value instanceof Place.Part part) {
      Hazard array = of(part.variable());
      boolean strays = array.strays() || (part instanceof Place.Slice && mayLeave(part));
      return offsetOf(part)
          .map(offset -> array.part(offset, part.bytes()))
          .orElse(array.hasUnwritten() ? Hazard.unwritten(part.type()) : Hazard.NONE)
          .straying(strays);
    }
    if (value instanceof Place.Var whole) {
      return of(whole.variable());
    }
    return value instanceof Expr.Conditional choice
        ? of(choice.then()).join(of(choice.otherwise()))
        : Hazard.NONE;
  }

  void write(Place.Named target, Hazard value) {
    Variable variable = target.variable();
    Hazard result = value;
    if (target instanceof Place.Part part) {
      Hazard array = of(variable);
      result =
          offsetOf(part)
              .map(offset -> array.withPart(offset, part.bytes(), value))
              .orElse(value.hasUnwritten() ? array.join(Hazard.unwritten(variable.type())) : array);
    }
    set(variable, result);
  }

  void set(Variable variable, Hazard hazard) {
    hazards.compute(variable, (key, old) -> hazard.equals(Hazard.NONE) ? null : hazard);
    ranges.set(variable, Optional.empty());
  }

  /** Whether a store to the place may land anywhere. */
  boolean mayBeOutOfBounds(Expr place) {
    if (place instanceof Place.Memory) {
      return !isFenced;
    }
    return (place instanceof Place.Part part && mayLeave(part)) || strays(place);
  }

  /** Whether it is, or is in, an array in memory that may have left its place. */
  boolean strays(Expr place) {
    return place instanceof Place.Named named
        && !named.variable().isRegisterArray()
        && of(place).strays();
  }

  /** The compiler refuses a constant slice that does not fit. */
  private boolean mayLeave(Place.Part slice) {
    return !isFenced
        && !slice.variable().isRegisterArray()
        && !constants.contains(slice.index())
        && ranges
            .of(slice.index())
            .filter(index -> slice.fitsAt(index.min()) && slice.fitsAt(index.max()))
            .isEmpty();
  }

  private Optional<Integer> offsetOf(Place.Part part) {
    return ranges
        .valueOf(part.index())
        .filter(index -> part.fitsAt(index))
        .map(index -> index.intValue() * part.scale());
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof HazardState other
        && isFenced == other.isFenced
        && isReached == other.isReached
        && hazards.equals(other.hazards)
        && ranges.equals(other.ranges);
  }

  @Override
  public int hashCode() {
    return Objects.hash(isFenced, isReached, hazards, ranges);
  }
}
