package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;

/**
 * Puts new unknowns in the place of the terms that both sides have at a checkpoint, and assumes of
 * them what the checkpoint says. {@link CatchUp} must have proved that of the old terms. No later
 * question then has to know by which blocks the loop has come here. Trusted.
 */
record Forgetting(Logic logic, Point.Checkpoint hint, Course course, PathPair state) {
  /**
   * The position, and all that depends on the way here. The source's iterations change the {@code
   * written} locations.
   */
  void ofPaths(Set<Location> carried, List<Location> written) {
    for (Location location : Iterables.concat(hint.held(), written)) {
      state
          .get(location)
          .filter(value -> value.term().op() == Op.SELECT && !location.isUnbounded())
          .filter(value -> !location.side().isSource() || !ByteArrays.isArray(value.term()))
          .map(value -> value.with(logic.variable(location.toString(), value.term().bits())))
          .ifPresent(value -> state.of(location).set(location, value));
    }
    place(anyPosition());
    assume(carried);
  }

  /**
   * The position alone, for one whose range is known. Sums of a narrow counter then evidently do
   * not wrap, and a constant bound evidently holds.
   */
  void narrow() {
    Term old = course.position(state.source());
    BigInteger known = old.range(true).size();
    if (positions().size().bitLength() < Long.SIZE - 1 && positions().size().compareTo(known) < 0) {
      Term position = anyPosition();
      logic.assumptions().add(state.guard(), position.equalTo(old));
      place(position);
      assume(Set.of());
    }
  }

  /** Gives the term in a location a name, so that a question looks into it only if it must. */
  void name(Location location) {
    Term old = state.get(location).orElseThrow().term();
    Term name = logic.variable(location.toString(), old.bits(), old.range());
    logic.assumptions().add(state.guard(), name.equalTo(old));
    set(location, name);
    assume(Set.of());
  }

  /** The same at the head of a loop, where the target's terms are new already. */
  void atHead(Set<Location> carried) {
    Term from = hint.from().apply(state.target().detached());
    Term position = course.exact(from);
    course.moveTo(state.source(), position);
    logic.assumptions().add(state.guard(), position.extract(0, from.bits()).equalTo(from));
    assume(carried);
  }

  /** From the first to the last that leaves as many iterations as are sure. */
  private WordRange positions() {
    Path source = state.source();
    int direction = Long.signum(course.step(source));
    WordRange first = course.first(source).range(true);
    WordRange last =
        course.after(source, course.bound(source), 1L - hint.sure()).add(-direction).range(true);
    WordRange all =
        direction > 0
            ? new WordRange(first.min(), last.max())
            : new WordRange(last.min(), first.max());
    return hint.sure() == 0 || all.size().signum() < 0 ? first.union(last) : all;
  }

  private Term anyPosition() {
    WordRange range = positions();
    boolean isSigned = range.min().signum() < 0;
    int bits = range.fits(Long.SIZE, isSigned) ? Long.SIZE : Course.BITS;
    return logic.variable("position", bits, range).resize(Course.BITS, isSigned);
  }

  /** A loop never goes back behind its mark. */
  private void place(Term position) {
    Path source = state.source();
    Location counter = hint.counter().orElseThrow();
    set(counter, position.extract(0, state.get(counter).orElseThrow().term().bits()));
    course.moveTo(source, position);
    Term mark = source.get(course.mark()).orElseThrow().term();
    logic
        .assumptions()
        .add(state.guard(), course.distance(source, mark, position).isNegative().not());
  }

  /** Gives the source the target's terms for the carried values, and assumes what was proved. */
  private void assume(Set<Location> carried) {
    hint.simpler().apply(state.target().detached()).forEach(this::set);
    Maps.filterKeys(hint.carried().apply(state.target().detached()), carried::contains)
        .forEach(this::share);
    List<Term> claims = new ArrayList<>(hint.facts().apply(state.target().detached()));
    claims.add(hint.isCovered(course, state));
    claims.add(course.has(state.source(), hint.sure()));
    claims.forEach(claim -> logic.assumptions().add(state.guard(), claim));
  }

  private void share(Location own, HeldValue value) {
    Location location = CatchUp.counterpart(course, state.source().side(), own).orElseThrow();
    HeldValue old = state.get(location).orElseThrow();
    Term low = value.term().extract(0, old.term().bits());
    state.source().set(location, old.with(low));
    Term extended = low.resize(value.term().bits(), false);
    logic.assumptions().add(state.guard(), extended.equalTo(value.term()));
    if (state.get(own).filter(held -> held.term().equals(value.term())).isPresent()) {
      set(own, extended);
    }
  }

  private void set(Location location, Term term) {
    state.get(location).ifPresent(old -> state.target().set(location, old.with(term)));
  }
}
