package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.WordRange;
import org.loops.dsl.validator.execution.Access;
import org.loops.dsl.validator.execution.Course;
import org.loops.dsl.validator.execution.Frontier.Stop;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Obligations;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Shows that a loop of the source may do its latest iterations once more, in their order, to no
 * effect. An overlapping block needs that, and so does a search that steps back.
 *
 * <p>It runs one iteration at any position, with anything in the locations that iterations change.
 * What that reads, assumes and branches on must not depend on those. Each of them must then be
 * overwritten with what does not depend on them either, as by {@code r[i] = a[i] + 1}, or be folded
 * as by {@code most = x if x > most}. Trusted.
 */
final class Repetition {
  private final Lockstep lockstep;
  private final Logic logic;
  private final Obligations obligations;
  private final Point.Head head;
  private final Course course;
  private final Path start;
  private final Term position;
  private final SegmentStops segments;
  private final IterationOutline outline;

  /** Those under which the segments of the latest iteration have ended. */
  private final List<Term> guards = new ArrayList<>();

  /** What the locations that change hold before the iteration. */
  private final Map<Location, HeldValue> before = new LinkedHashMap<>();

  /** Those old values of which the iterations at hand read only parts that they leave alone. */
  private final Set<Term> steady = new HashSet<>();

  Repetition(Lockstep lockstep, Point.Head head, Path start) {
    this.lockstep = lockstep;
    this.logic = lockstep.logic();
    this.segments = new SegmentStops(head);
    this.outline = new IterationOutline(logic, head, segments, this::segment);
    this.obligations = lockstep.obligations();
    this.head = head;
    this.course = head.course().orElseThrow();
    this.start = start;
    this.position = logic.variable("position", Course.BITS);
  }

  /** One iteration, with its accesses and all that they and its safety depend on. */
  private record Run(Path after, List<Access> accesses, List<Term> observed) {}

  boolean changesNothing() {

    return anyIteration()
        .map(run -> isOblivious(run) && settles(run.after()))
        .orElseGet(this::alwaysLeaves);
  }

  /** Whatever the state is. No iteration has then gone on, and there is none to repeat. */
  private boolean alwaysLeaves() {
    start.locations(any -> true).forEach(each -> forget(each, start.get(each).orElseThrow()));
    return anyIteration().isEmpty();
  }

  /**
   * The same for so many iterations from a position, which may load from memory that none of them
   * writes. The caller must run them all at once, and end no earlier than where it started.
   */
  boolean changesNothingWithin(Term first, int iterations) {
    Optional<Run> run = anyIteration().filter(each -> areApart(each.accesses(), first, iterations));
    before.values().stream()
        .filter(each -> ByteArrays.isArray(each.term()) && each.bytes() == 0)
        .forEach(memory -> steady.add(memory.term()));
    return run.filter(each -> isOblivious(each) && settles(each.after())).isPresent();
  }

  private boolean areApart(List<Access> accesses, Term first, int iterations) {
    Function<Boolean, List<Access>> anywhere =
        writes -> {
          Term lane = logic.variable("lane", Long.SIZE, WordRange.of(0, iterations - 1L));
          Term way =
              lane.resize(Course.BITS, false)
                  .multiply(Term.constant(course.step(start), Course.BITS));
          return accesses.stream()
              .filter(each -> each.writes() == writes)
              .map(each -> each.at(with(each.address(), Map.of(position, first.add(way)))))
              .toList();
        };
    // An address that moves in an inner loop stands for many.
    List<Term> addresses = Lists.transform(accesses, Access::address);
    return changing(addresses).isEmpty()
        && Iterables.all(Term.parts(addresses), part -> outline.rounds().origins(part).isEmpty())
        && Lists.cartesianProduct(anywhere.apply(false), anywhere.apply(true)).stream()
            .map(pair -> pair.get(0).misses(pair.get(1)))
            .allMatch(claim -> logic.prover().proves(start.guard(), claim, Effort.FULL));
  }

  boolean neverLeaves() {
    return anyIteration().filter(run -> run.after().guard() == start.guard()).isPresent();
  }

  /** Accesses that the iteration at that position has made, if it has run and gone on. */
  List<Access> accessesOnTheWay(Term at) {
    List<Access> made = new ArrayList<>();
    for (Run run : anyIteration().stream().toList()) {
      for (Access each : run.accesses()) {
        if (run.after().guard().implies(each.guard())
            && changing(List.of(each.address())).isEmpty()) {
          Term address = with(each.address(), Map.of(position, at));
          made.add(new Access(start.guard(), each.writes(), address, each.bytes(), each.origin()));
        }
      }
    }
    return made;
  }

  /** Forgets more of the state until an iteration changes nothing else. */
  private Optional<Run> anyIteration() {
    while (true) {
      Path from = anyStart();
      guards.clear();
      Obligations.Mark mark = obligations.mark();
      Optional<Run> run =
          outline
              .iterate(from)
              .map(
                  after ->
                      new Run(
                          after,
                          obligations.allowedSince(mark),
                          obligations.observedSince(mark, start.guard())));
      obligations.reset(mark);
      List<Location> more =
          new ArrayList<>(run.map(each -> from.differences(each.after())).orElse(List.of()));
      more.removeAll(before.keySet());
      if (more.isEmpty()) {
        return run;
      }
      for (Location location : more) {
        forget(
            location,
            run.orElseThrow().after().get(location).or(() -> from.get(location)).orElseThrow());
      }
    }
  }

  private Path anyStart() {
    Path from = start.under(start.guard());
    before.forEach(from::set);
    course.moveTo(from, position);
    return from;
  }

  private List<Stop> segment(Stop from) {
    List<Stop> ends = segments.run(from);
    ends.forEach(end -> guards.add(end.path().guard().term()));
    return ends;
  }

  private void forget(Location location, HeldValue like) {
    Term any = logic.variable(location.toString(), like.term().bits());
    before.put(location, new HeldValue(any, Guard.ALWAYS, like.bytes()));
  }

  private boolean isOblivious(Run run) {
    return changing(run.observed()).isEmpty() && changing(guards).isEmpty();
  }

  /** Any other location must be scratch, which the iteration that is still to come sets anew. */
  private boolean settles(Path after) {
    List<Term> results = new ArrayList<>();
    Set<Term> scratch = new HashSet<>();
    for (Map.Entry<Location, HeldValue> each : before.entrySet()) {
      Term old = each.getValue().term();
      HeldValue value = after.get(each.getKey()).orElse(HeldValue.of(Term.FALSE));
      results.addAll(List.of(value.term(), value.defined().term()));
      boolean isSettled =
          changing(List.of(value.defined().term())).isEmpty()
              && (overwrites(value.term(), old) || folds(each.getKey(), value.term(), old));
      if (!isSettled) {
        scratch.add(old);
      }
    }
    return scratch.isEmpty()
        || (changing(results).stream().noneMatch(scratch::contains)
            && after.guard() == start.guard()
            && logic.prover().proves(start.guard(), course.has(start, 1), Effort.FULL));
  }

  private boolean overwrites(Term value, Term old) {
    for (Term each : Traverser.forGraph(this::kept).breadthFirst(value)) {
      if (!each.equals(old) && kept(each).isEmpty() && !changing(List.of(each)).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The values that this one chooses among or writes over, whatever the old values are. */
  private Collection<Term> kept(Term value) {
    if (value.op() == Op.SELECT && changing(List.of(value.operand(0))).isEmpty()) {
      return value.operands().subList(1, 3);
    }
    return logic
        .arrays()
        .lastWrite(value)
        .filter(write -> changing(List.of(write.offset(), write.content())).isEmpty())
        .<Collection<Term>>map(write -> List.of(write.before()))
        .orElseGet(() -> outline.rounds().origins(value));
  }

  /** Once an iteration has run, it changes nothing, and no other iteration makes it do so. */
  private boolean folds(Location location, Term value, Term old) {
    if (ByteArrays.isArray(old)
        || value.bits() != old.bits()
        || !changing(List.of(value)).equals(Set.of(old))) {
      return false;
    }
    if (segments.hasLoops()) {
      return new Independence(lockstep, new Stop(head, anyStart()), 1, segments, Set.of(location))
          .isIdempotent(location);
    }
    Term elsewhere = logic.variable("position", position.bits());
    Term other = with(value, Map.of(old, value, position, elsewhere));
    return Stream.of(value, other)
        .allMatch(
            each ->
                logic
                    .prover()
                    .provesSame(
                        start.guard(), with(value, Map.of(old, each)), each, 0, Effort.FULL));
  }

  private static Term with(Term term, Map<Term, Term> values) {
    return term.substitute(variable -> values.getOrDefault(variable, variable));
  }

  /** The old values that the terms depend on. */
  private Set<Term> changing(List<Term> terms) {
    Set<Term> parts = Sets.newHashSet(outline.rounds().parts(terms));
    parts.retainAll(new HashSet<>(before.values().stream().map(HeldValue::term).toList()));
    parts.removeAll(steady);
    return parts;
  }
}
