package org.loops.dsl.validator.logic;

import com.google.common.collect.Ordering;
import com.google.common.collect.Sets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays.Write;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Proves, under one guard, that a target's array has each byte that a source's defines. Writes that
 * agree are taken off both. What is left is compared wherever either has written since they were
 * one array, and if they never were, everywhere. Trusted.
 */
final class ArrayComparison {
  /** A longer stretch is compared at one unknown offset, not word by word. */
  private static final int LONGEST = 4096;

  /** So many bytes are compared as one word. */
  private static final int WIDEST = 32;

  private record Stretch(Term offset, int bytes) {}

  private final Logic logic;
  private final ByteArrays arrays;
  private final Prover prover;
  private final Guard guard;
  private final Effort effort;
  private final Opening opening;

  ArrayComparison(Logic logic, Guard guard, Deduction deduction, Effort effort) {
    this.logic = logic;
    this.arrays = logic.arrays();
    this.prover = logic.prover();
    this.guard = guard;
    this.effort = effort;
    this.opening = deduction.opening(Set.of(), effort);
  }

  /** Only the first so many bytes count, or all if that number is 0. */
  boolean proves(Term source, Term target, int bytes) {
    Term left = source;
    Term right = target;
    while (!prover.isEvidentlySame(guard, left, right)) {
      Optional<Write> one = arrays.lastWrite(left);
      Optional<Write> other = arrays.lastWrite(right);
      if (one.isEmpty() || other.isEmpty() || !agree(one.get(), other.get())) {
        return provesRest(left, right, bytes)
            || (!left.equals(source) && provesByBytes(source, target, bytes));
      }
      left = logic.under(guard, one.get().before());
      right = logic.under(guard, other.get().before());
    }
    return true;
  }

  private boolean agree(Write source, Write target) {
    return source.bytes() == target.bytes()
        && source.content().bits() == target.content().bits()
        && prover.provesHere(guard, source.offset(), target.offset(), 0, Effort.GUESS)
        && prover.provesHere(guard, source.content(), target.content(), source.bytes(), effort);
  }

  private boolean provesRest(Term source, Term target, int bytes) {
    if (source.op() == Op.SELECT || target.op() == Op.SELECT) {
      return prover.provesByCases(guard, source, target, bytes, effort);
    }
    return (ByteArrays.is(ByteArrays.SLICE, source)
            && ByteArrays.is(ByteArrays.SLICE, target)
            && prover.provesHere(guard, source.operand(1), target.operand(1), 0, effort)
            && prover.provesHere(guard, source.operand(0), target.operand(0), 0, Effort.GUESS))
        || provesByBytes(source, target, bytes);
  }

  private boolean provesByBytes(Term source, Term target, int bytes) {
    Set<Stretch> written = new LinkedHashSet<>();
    if (!differOnlyIn(source, target, written)) {
      Stretch all = new Stretch(Term.constant(0, logic.pointerBits()), bytes);
      return choiceBelow(source)
          .map(
              first ->
                  Stream.of(guard.and(first), guard.andNot(first))
                      .allMatch(each -> prover.provesSame(each, source, target, bytes, effort)))
          .orElseGet(() -> agreeIn(source, target, all, 0));
    }
    Set<Term> compared = new HashSet<>();
    for (Stretch stretch :
        Ordering.from(Comparator.comparingInt(Stretch::bytes)).reverse().sortedCopy(written)) {
      boolean isNew =
          stretch.bytes() > WIDEST
              || compared.addAll(
                  IntStream.range(0, stretch.bytes()).mapToObj(stretch.offset()::add).toList());
      if (isNew && !agreeIn(source, target, stretch, bytes)) {
        return false;
      }
    }
    return true;
  }

  /** The choice under the writes of a block, as between running an inner loop and skipping it. */
  private Optional<Guard> choiceBelow(Term array) {
    Term rest = logic.under(guard, array);
    while (arrays.lastWrite(rest).isPresent()) {
      rest = logic.under(guard, arrays.lastWrite(rest).get().before());
    }
    return logic.comparesLanes() && rest.op() == Op.SELECT
        ? logic.findGuard(rest.operand(0))
        : Optional.empty();
  }

  /** Undoes the latest write or choice of either, until what is left of both is the same. */
  private boolean differOnlyIn(Term source, Term target, Set<Stretch> written) {
    TreeSet<Term> sources = new TreeSet<>(Comparator.comparingInt(Term::id));
    TreeSet<Term> targets = new TreeSet<>(Comparator.comparingInt(Term::id));
    sources.add(source);
    targets.add(target);
    while (true) {
      logic.budget().spend(1);
      sources.remove(arrays.undefined());
      if (sources.isEmpty()
          || (sources.size() == 1
              && targets.size() == 1
              && prover.isEvidentlySame(guard, sources.first(), targets.first()))) {
        return true;
      }
      Optional<Term> latest =
          Sets.union(sources, targets).stream()
              .filter(each -> each.op() == Op.SELECT || arrays.lastWrite(each).isPresent())
              .max(Comparator.comparingInt(Term::id));
      if (latest.isEmpty()) {
        return false;
      }
      Optional<Write> write = arrays.lastWrite(latest.get());
      write.ifPresent(each -> written.add(new Stretch(each.offset(), each.bytes())));
      List<Term> earlier =
          write.isPresent() ? List.of(write.get().before()) : latest.get().operands().subList(1, 3);
      for (Set<Term> side : List.of(sources, targets)) {
        if (side.remove(latest.get())) {
          earlier.forEach(each -> side.add(logic.under(guard, each)));
        }
      }
    }
  }

  /** A stretch of no bytes is the whole array. Bytes from a positive limit on do not count. */
  private boolean agreeIn(Term source, Term target, Stretch stretch, int limit) {
    Term start = stretch.offset();
    if (stretch.bytes() == 0 || stretch.bytes() > LONGEST) {
      Term any = logic.variable("offset", start.bits());
      Term counts = isWithin(any, stretch.bytes()).and(isWithin(start.add(any), limit));
      return agreeAt(source, target, start.add(any), counts.resize(8, true));
    }
    int step =
        stretch.bytes() <= WIDEST ? stretch.bytes() : Integer.lowestOneBit(stretch.bytes() | 8);
    for (int at = 0; at < stretch.bytes(); at += step) {
      Term offset = start.add(at);
      Term counts = Term.ofLanes(step, each -> isWithin(offset.add(each), limit).resize(8, true));
      if (!(!counts.isConstant() && agreeAt(source, target, offset, Term.constant(-1, 8 * step)))
          && !agreeAt(source, target, offset, counts)) {
        return false;
      }
    }
    return true;
  }

  private static Term isWithin(Term offset, int limit) {
    return limit == 0 ? Term.TRUE : offset.lessThan(Term.constant(limit, offset.bits()), false);
  }

  /** Compares the bits of a word at that offset which are set in {@code counts}. */
  private boolean agreeAt(Term source, Term target, Term offset, Term counts) {
    int bytes = counts.bits() / 8;
    Term mask = counts.and(opening.defined(source, offset, bytes));
    return prover.provesHere(
            guard, mask, mask.and(opening.defined(target, offset, bytes)), 0, effort)
        && prover.provesHere(
            guard,
            opening.load(source, offset, bytes).and(mask),
            opening.load(target, offset, bytes).and(mask),
            0,
            effort);
  }
}
