package org.loops.dsl.validator.product;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Compares two arrays that choices and stores have made of one {@code base}, where a guard holds.
 * Each is a list of stores with a condition for each, so eight appends take eight questions and not
 * one for each of their 256 cases. Trusted.
 */
record GuardedWrites(Logic logic, Guard guard, Term base) {
  private record Store(Guard condition, Term offset, Term word) {
    /** Whether one store can stand for both, as for the two sides of a branch. */
    boolean excludes(Store other) {
      return condition.and(other.condition).isNever() && word.bits() == other.word.bits();
    }

    Store or(Store other) {
      Term isThis = condition.against(other.condition).term();
      return new Store(
          condition.or(other.condition),
          isThis.select(offset, other.offset),
          isThis.select(word, other.word));
    }
  }

  boolean agree(Term source, Term target) {
    Optional<List<Store>> mine = stores(source);
    Optional<List<Store>> theirs = stores(target);
    return mine.isPresent()
        && theirs.isPresent()
        && mine.get().size() == theirs.get().size()
        && Streams.zip(mine.get().stream(), theirs.get().stream(), this::agree).allMatch(is -> is);
  }

  private boolean agree(Store source, Store target) {
    Guard made = guard.and(source.condition());
    return isSame(guard, source.condition().term(), target.condition().term())
        && isSame(made, source.offset(), target.offset())
        && isSame(made, source.word(), target.word());
  }

  private boolean isSame(Guard where, Term one, Term other) {
    return one.bits() == other.bits()
        && logic.prover().provesHere(where, one, other, 0, Effort.FULL);
  }

  /** A target has junk where its source is undefined. */
  private boolean isBase(Term array) {
    return array.equals(base) || logic.arrays().erase(array).equals(base);
  }

  /** From first to last, since a term is younger than its operands. */
  private Optional<List<Store>> stores(Term array) {
    List<Store> stores = new ArrayList<>();
    TreeMap<Term, Guard> pending = new TreeMap<>(Comparator.comparingInt(Term::id));
    pending.put(array, Guard.ALWAYS);
    while (!pending.isEmpty()) {
      Map.Entry<Term, Guard> last = pending.pollLastEntry();
      Term term = last.getKey();
      Guard where = last.getValue();
      if (isBase(logic.under(guard, term)) || guard.and(where).isNever()) {
        continue;
      }
      Optional<ByteArrays.Write> write =
          logic.arrays().lastWrite(term).filter(each -> !ByteArrays.isArray(each.content()));
      if (write.isPresent()) {
        Store store = new Store(where, write.get().offset(), write.get().content());
        boolean merges = !stores.isEmpty() && store.excludes(stores.get(0));
        stores.add(0, merges ? store.or(stores.remove(0)) : store);
        pending.merge(write.get().before(), where, Guard::or);
      } else if (term.op() == Op.SELECT) {
        Guard then = logic.guard(term.operand(0));
        pending.merge(term.operand(1), where.and(then), Guard::or);
        pending.merge(term.operand(2), where.andNot(then), Guard::or);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(stores);
  }
}
