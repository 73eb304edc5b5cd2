package org.loops.dsl.validator.execution;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;

/**
 * The source or the target of a proof. They differ in what goes wrong: the source is taken to be
 * safe, and the target must be shown to be. Trusted.
 */
public final class Side {
  private final Logic logic;
  private final Obligations obligations;
  private final boolean source;
  private final boolean tracksDefinedness;
  private final Term unknownInteger;
  private final Map<Object, Location> byKey = new HashMap<>();
  private final List<Location> locations = new ArrayList<>();
  private final Set<Term> joins = new HashSet<>();

  private final Optional<Mirror> mirror;

  /** What two sides of one shape share, so that they build the same terms. */
  public record Mirror(Branches branches, Choices choices) {}

  public Side(
      Logic logic,
      Obligations obligations,
      Optional<Mirror> mirror,
      boolean source,
      boolean tracksDefinedness) {
    this.tracksDefinedness = tracksDefinedness;
    this.mirror = mirror;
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

  /** Whether it matters where a word has a value. */
  public boolean tracksDefinedness() {
    return tracksDefinedness;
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

  /** Whether the two sides have one shape. */
  public boolean mirrors() {
    return mirror.isPresent();
  }

  public Optional<Location> find(Object key) {
    return Optional.ofNullable(byKey.get(key));
  }

  /** What to branch on. */
  Term tested(Guard where, Term condition) {
    return mirror.map(each -> each.branches().usual(where, condition, source)).orElse(condition);
  }

  public void startIteration() {
    mirror.ifPresent(each -> each.branches().forget());
  }

  /** What a location is to hold where paths have met. */
  HeldValue joined(Guard where, HeldValue value) {
    return mirror
        .map(each -> value.with(each.choices().usual(where, value.term(), source)))
        .orElse(value);
  }

  void noteJoin(Guard first) {
    Term condition = first.term();
    joins.add(condition.op() == Op.NOT ? condition.operand(0) : condition);
  }

  /** If the term chooses between two paths that have met, the guard of the first. */
  public Optional<Guard> join(Term term) {
    return term.op() == Op.SELECT && joins.contains(term.operand(0))
        ? Optional.of(logic.guard(term.operand(0)))
        : Optional.empty();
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
