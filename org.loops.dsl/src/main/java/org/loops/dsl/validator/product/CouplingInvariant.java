package org.loops.dsl.validator.product;

import com.google.common.collect.Maps;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.PathPair;
import org.loops.dsl.validator.logic.Guard;

/**
 * Trusted. How the two sides stand to each other at the head of a loop. A location without a
 * relation keeps its first value. For {@code for x in a} against a pointer that walks through the
 * array:
 *
 * <pre>
 * position: Counter(1)    pointer: Counter(8)    rax: Free    total: Copy(rax)
 * </pre>
 *
 * @param refuted the numbers of the heads' conjectures that are not part of it
 */
record CouplingInvariant(Map<Location, Relation> relations, BitSet refuted) {
  static CouplingInvariant ofFirstIteration() {
    return new CouplingInvariant(new LinkedHashMap<>(), new BitSet());
  }

  /**
   * What each related location holds after so many iterations.
   *
   * @param unknown gives a value whose bits stand wherever the relation of a location says
   *     "anything"
   */
  Map<Location, HeldValue> values(
      PathPair entry, Term iterations, Function<Location, HeldValue> unknown) {
    Map<Location, HeldValue> values = new HashMap<>();
    relations.keySet().forEach(location -> value(location, entry, iterations, unknown, values));
    return values;
  }

  private HeldValue value(
      Location location,
      PathPair entry,
      Term iterations,
      Function<Location, HeldValue> unknown,
      Map<Location, HeldValue> values) {
    Relation relation = relations.get(location);
    if (relation == null || values.containsKey(location)) {
      return relation == null ? entry.get(location).orElseThrow() : values.get(location);
    }
    HeldValue value;
    if (relation instanceof Relation.Free) {
      value = unknown.apply(location);

    } else if (relation instanceof Relation.Counter counter) {
      Term first = entry.get(location).orElseThrow().term();
      Term step = Term.constant(counter.step(), first.bits());
      value = HeldValue.of(first.add(iterations.extract(0, first.bits()).multiply(step)));
    } else if (relation instanceof Relation.Derived derived) {
      Path target = entry.target().detached();
      relations.keySet().stream()
          .filter(each -> !each.side().isSource())
          .forEach(each -> target.set(each, value(each, entry, iterations, unknown, values)));
      Term term = derived.derivation().of(unknown.apply(location).term(), target);
      value = new HeldValue(term, Guard.ALWAYS, derived.kind().bytes());
    } else if (relation instanceof Relation.Latch latch) {
      Term first = entry.get(location).orElseThrow().term();
      Term holds = value(latch.leader(), entry, iterations, unknown, values).term();
      value = HeldValue.of(holds.select(Term.constant(latch.constant(), first.bits()), first));
    } else {
      Relation.Copy copy = (Relation.Copy) relation;
      HeldValue leader = value(copy.leader(), entry, iterations, unknown, values);
      Term low = leader.term().extract(0, copy.bits());
      Term word = copy.negated() ? low.not() : low;
      if (copy.bits() < copy.width()) {
        Term high = unknown.apply(location).term().extract(copy.bits(), copy.width() - copy.bits());
        word = Term.concat(List.of(word, high));
      }
      value = new HeldValue(word, leader.defined(), leader.bytes());
    }
    values.put(location, value);
    return value;
  }

  /**
   * Whether it says all that it might. One that does not may owe that to a wrong guess about an
   * outer loop.
   */
  boolean isComplete(Predicate<Location> isLive) {
    Set<Location> lonely =
        new HashSet<>(Maps.filterValues(relations, Relation.Free.class::isInstance).keySet());
    for (Relation relation : relations.values()) {
      if (relation instanceof Relation.Copy copy) {
        lonely.remove(copy.leader());
      }
    }
    return refuted.isEmpty()
        && lonely.stream().noneMatch(each -> !each.side().isSource() && isLive.test(each));
  }

  /** Whether it names only what these paths have, so that it can be tried on them. */
  boolean suits(PathPair entry) {
    return relations.entrySet().stream()
        .allMatch(
            each -> {
              Relation relation = each.getValue();
              Optional<Location> leader =
                  relation instanceof Relation.Copy copy
                      ? Optional.of(copy.leader())
                      : Optional.empty();
              boolean needsFirst =
                  relation instanceof Relation.Counter || relation instanceof Relation.Latch;
              return (!needsFirst || entry.get(each.getKey()).isPresent())
                  && leader.stream()
                      .allMatch(it -> relations.containsKey(it) || entry.get(it).isPresent());
            });
  }
}
