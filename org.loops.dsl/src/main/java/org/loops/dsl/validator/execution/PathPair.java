package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.validator.logic.Guard;

/** A path of each side, under one guard. Trusted. */
public record PathPair(Path source, Path target) {
  public Guard guard() {
    return target.guard();
  }

  public Path of(Location location) {
    return location.side().isSource() ? source : target;
  }

  public Optional<HeldValue> get(Location location) {
    return of(location).get(location);
  }

  public boolean defines(Location location) {
    return get(location).filter(value -> guard().implies(value.defined())).isPresent();
  }

  public PathPair copy() {
    return new PathPair(source.under(source.guard()), target.under(target.guard()));
  }

  public PathPair under(Guard guard) {
    return new PathPair(source.under(guard), target.under(guard));
  }

  /** Those of the target come first. */
  public List<Location> differences(PathPair other) {
    List<Location> different = new ArrayList<>(target.differences(other.target));
    different.addAll(source.differences(other.source));
    return different;
  }
}
