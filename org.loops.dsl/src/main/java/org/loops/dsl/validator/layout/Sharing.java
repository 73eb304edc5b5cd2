package org.loops.dsl.validator.layout;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;

/**
 * What is known at one point. A variable that has no entry may not be read.
 *
 * @param arrays the bytes of each array
 * @param slots the slot of each word and each pointer that is kept in the frame
 * @param words a term for each word that is known to equal another, so that indices can be compared
 */
record Sharing(
    Map<Variable, Holding> arrays, Map<Variable, Holding> slots, Map<Variable, Term> words) {
  Sharing() {
    this(new HashMap<>(), new HashMap<>(), new HashMap<>());
  }

  Sharing copy() {
    return new Sharing(new HashMap<>(arrays), new HashMap<>(slots), new HashMap<>(words));
  }

  /** These bytes change, so no variable has its value there any more. */
  void spoil(Extent written) {
    arrays.replaceAll((variable, holding) -> holding.spoilt(written));
    slots.replaceAll((variable, holding) -> holding.spoilt(written));
  }

  void forget(Variable variable) {
    arrays.remove(variable);
    slots.remove(variable);
  }

  void keepOnly(Set<Variable> variables) {
    List.of(arrays, slots, words)
        .forEach(each -> each.keySet().removeIf(variable -> !variables.contains(variable)));
  }

  /** Takes in another path. */
  void join(Sharing other) {
    repeat(other, any -> true);
  }

  /**
   * Takes in the end of an iteration at the head of its loop, and says whether anything was lost.
   *
   * @param lasts whether a term is older than the iteration, and so means the same in the next
   */
  boolean repeat(Sharing other, Predicate<Term> lasts) {
    boolean inWords = words.entrySet().retainAll(other.words.entrySet());
    boolean inArrays = join(arrays, other.arrays, lasts);
    return join(slots, other.slots, lasts) || inArrays || inWords;
  }

  private static boolean join(
      Map<Variable, Holding> mine, Map<Variable, Holding> theirs, Predicate<Term> lasts) {
    Map<Variable, Holding> old = new HashMap<>(mine);
    mine.clear();
    old.forEach(
        (variable, holding) ->
            Optional.ofNullable(theirs.get(variable))
                .flatMap(other -> holding.joined(other, lasts))
                .ifPresent(both -> mine.put(variable, both)));
    return !old.equals(mine);
  }
}
