package org.loops.dsl.plain.split;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;

/**
 * The results of one operation or call, on their way to its targets. One that cannot go there
 * directly waits in a variable of its own, and is assigned afterwards.
 */
public final class PendingResults {
  private record Delivery(Place target, Expr value) {}

  private final Steps steps;
  private final List<Delivery> deliveries = new ArrayList<>();

  public PendingResults(Steps steps) {
    this.steps = steps;
  }

  /** The target itself, unless it must not be written before one that waits. */
  public Place direct(Place target, Type type, Storage storage) {
    boolean overtakes = deliveries.stream().anyMatch(each -> interferes(each.target(), target));
    return overtakes ? waiting(target, type, storage) : target;
  }

  public Place waiting(Place target, Type type, Storage storage) {
    if (target instanceof Place.Discard) {
      return target;
    }
    Place.Var result = steps.variable("result", type, storage);
    deliveries.add(new Delivery(target, result));
    return result;
  }

  /**
   * A target that has been made reachable. A write through a copy of its pointer counts only once
   * that is copied back, since arrays are values.
   */
  public Place reached(Place target, Place reached) {
    if (target instanceof Place.Part part
        && reached instanceof Place.Part copy
        && !copy.variable().equals(part.variable())) {
      deliveries.add(
          new Delivery(part.variable().at(part.span()), copy.variable().at(part.span())));
    }
    return reached;
  }

  public void deliver() {
    deliveries.forEach(each -> steps.copy(each.target(), each.value()));
  }

  /** Whether it matters which of two targets is written first. */
  public static boolean interferes(Place first, Place second) {
    return touches(first, second) || touches(second, first);
  }

  private static boolean touches(Place written, Place other) {
    return written instanceof Place.Named named
        ? other.mentions(named.variable())
        : written instanceof Place.Memory && other.contains(Place.Memory.class::isInstance);
  }
}
