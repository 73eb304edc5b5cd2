package org.loops.dsl.validator.product;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;

/**
 * The source or the target of a proof. They differ in what goes wrong: the source is taken to be
 * safe, and the target must be shown to be.
 */
public final class Side {
  private final Logic logic;
  private final Obligations obligations;
  private final boolean source;
  private final Term unknownInteger;
  private final Map<Object, Location> byKey = new HashMap<>();
  private final List<Location> locations = new ArrayList<>();

  Side(Logic logic, Obligations obligations, boolean source) {
    this.logic = logic;
    this.obligations = obligations;
    this.source = source;
    this.unknownInteger = logic.variable("unknown", Byte.SIZE);
  }

  /** What an integer holds once a loop has changed it. No proof may use that. */
  public Term unknownInteger() {
    return unknownInteger;
  }

  public Logic logic() {
    return logic;
  }

  public boolean isSource() {
    return source;
  }

  /** The one location for all keys that equal this one. */
  public Location location(Object key) {
    return byKey.computeIfAbsent(
        key,
        absent -> {
          locations.add(new Location(this, locations.size(), key));
          return locations.get(locations.size() - 1);
        });
  }

  Location numbered(int number) {
    return locations.get(number);
  }

  Obligations obligations() {
    return obligations;
  }

  /** What an array holds before it is written. */
  public Term newArray() {
    return source ? logic.arrays().undefined() : logic.arrays().junk();
  }

  /** Anything at all, of the kind of that term. */
  Term junk(Term like) {
    return ByteArrays.isArray(like) ? newArray() : logic.variable("junk", like.bits());
  }
}
