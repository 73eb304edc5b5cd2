package org.loops.dsl.checks.safety.domain;

import java.util.List;
import java.util.function.IntConsumer;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;

/** An integer that the analysis does not know, and that keeps its value along a path. */
public final class Unknown {
  /** Where one comes from. */
  public enum Origin {
    /** An argument of the export function. */
    ARGUMENT,
    /** What differs between the iterations of a loop. */
    LOOP,
    /** What differs between two paths, or is computed from an unknown that is not data. */
    DERIVED,
    /** What was loaded or computed bitwise. It rarely decides a branch, so it gets less effort. */
    DATA
  }

  private final int serial;
  private final Origin origin;
  private final Interval range;
  private final Object source;
  private final List<LinearForm> definition;
  private final int depth;
  private final IntConsumer meter;

  Unknown(int serial, Origin origin, Interval range, Object source, IntConsumer meter) {
    this.meter = meter;
    this.serial = serial;
    this.origin = origin;
    this.range = range;
    this.source = source;
    this.definition =
        source instanceof Unknowns.Quotient quotient ? quotient.definition(this) : List.of();
    this.depth =
        this.definition.isEmpty()
            ? 0
            : 1 + this.definition.get(0).unknowns().stream().mapToInt(u -> u.depth).max().orElse(0);
  }

  /** The order in which the unknowns were made. */
  public int serial() {
    return serial;
  }

  public Origin origin() {
    return origin;
  }

  /** The argument that it stands for, if that is its origin. */
  public Argument argument() {
    return (Argument) source;
  }

  /** Holds on every path. */
  Interval range() {
    return range;
  }

  /** What it was made from, such as a load or a quotient, or else just its origin. */
  Object source() {
    return source;
  }

  /** For a pointer that a branch has chosen, its value on each side. Any other has none. */
  public List<LinearForm> alternatives() {
    return source instanceof Unknowns.Choice choice
        ? List.of(choice.first(), choice.second())
        : List.of();
  }

  /** Whether an address may be reached from it. */
  boolean mayPoint() {
    return origin == Origin.ARGUMENT || source instanceof Unknowns.Choice;
  }

  List<LinearForm> definition() {
    return definition;
  }

  /** Charges work to the budget of this unknown's analysis. */
  void charge(int steps) {
    meter.accept(steps);
  }

  /** The length of its chain of definitions. */
  int depth() {
    return depth;
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return serial;
  }

  @Override
  public String toString() {
    return source instanceof Argument ? source.toString() : "?" + serial;
  }
}
