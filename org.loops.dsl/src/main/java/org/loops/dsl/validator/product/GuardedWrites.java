package org.loops.dsl.validator.product;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Prover.Effort;

/**
 * Compares what one iteration of a filter leaves, where a guard holds. Each array is a list of
 * stores with a condition for each, so eight appends take eight questions and not one for each of
 * their 256 cases. Trusted.
 */
final class GuardedWrites {
  private final Logic logic;
  private final Guard guard;

  /** By the target's conditions, those of the source that were proved to be the same. */
  private final Map<Guard, Term> partners = new HashMap<>();

  GuardedWrites(Logic logic, Guard guard) {
    this.logic = logic;
    this.guard = guard;
  }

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

  /** For two arrays that choices and stores have made of one base. */
  boolean agree(Term source, Term target, Term base) {
    Optional<List<Store>> mine = stores(source, base);
    Optional<List<Store>> theirs = stores(target, base);
    return mine.isPresent()
        && theirs.isPresent()
        && mine.get().size() == theirs.get().size()
        && Streams.zip(mine.get().stream(), theirs.get().stream(), this::agree).allMatch(is -> is);
  }

  /** For two counts, once their arrays have been compared. */
  boolean agree(Term source, Term target) {
    return isSameNumber(guard, source, target);
  }

  private boolean agree(Store source, Store target) {
    Guard made = guard.and(source.condition());
    if (!isSame(source.condition(), logic.guard(inSourceTerms(target.condition().term())))) {
      return false;
    }
    partners.put(target.condition(), source.condition().term());
    return isSameNumber(made, source.offset(), target.offset())
        && isSame(made, source.word(), target.word());
  }

  /** Arithmetic decides their limits and gates decide the rest, but neither is good at both. */
  private boolean isSame(Guard one, Guard other) {
    return isSame(guard, beyond(one, other), beyond(other, one))
        || isSame(guard, one.term(), other.term());
  }

  /** The first condition, without the limits that follow from the second. */
  private Term beyond(Guard one, Guard other) {
    return conjuncts(one.term())
        .filter(each -> isOnData(each) || !logic.prover().provesOfCounters(guard.and(other), each))
        .reduce(Term.TRUE, Term::and);
  }

  private static Stream<Term> conjuncts(Term condition) {
    if (condition.op() == Op.NOT && condition.operand(0).op() == Op.OR) {
      return condition.operand(0).operands().stream().flatMap(each -> conjuncts(each.not()));
    }
    return condition.op() == Op.AND
        ? condition.operands().stream().flatMap(GuardedWrites::conjuncts)
        : Stream.of(condition);
  }

  /** A count depends on data only through its choices. */
  private static boolean isOnData(Term condition) {
    Traverser<Term> parts =
        Traverser.forGraph(
            part ->
                part.operands().subList(part.op() == Op.SELECT ? 1 : 0, part.operands().size()));
    return Iterables.any(parts.breadthFirst(condition), part -> part.op() == Op.FUNCTION);
  }

  private boolean isSameNumber(Guard where, Term source, Term target) {
    Term other = inSourceTerms(target);
    return source.bits() == other.bits()
        && (logic.prover().provesOfCounters(where, source.equalTo(other))
            || isSame(where, source, other));
  }

  private boolean isSame(Guard where, Term one, Term other) {
    return one.bits() == other.bits()
        && logic.prover().provesHere(where, one, other, 0, Effort.FULL);
  }

  private Term inSourceTerms(Term target) {
    return inSourceTerms(target, new HashMap<>());
  }

  private Term inSourceTerms(Term target, Map<Term, Term> done) {
    if (target.operands().isEmpty() || target.op() == Op.FUNCTION) {
      return target;
    }
    if (!done.containsKey(target)) {
      Optional<Term> partner =
          target.bits() == 1 ? logic.findGuard(target).map(partners::get) : Optional.empty();
      done.put(
          target,
          partner.orElseGet(
              () ->
                  target.with(
                      target.operands().stream().map(each -> inSourceTerms(each, done)).toList())));
    }
    return done.get(target);
  }

  /** A target has junk where its source is undefined. */
  private boolean isBase(Term array, Term base) {
    return array.equals(base) || logic.arrays().erase(array).equals(base);
  }

  /** From first to last, since a term is younger than its operands. */
  private Optional<List<Store>> stores(Term array, Term base) {
    List<Store> stores = new ArrayList<>();
    TreeMap<Term, Guard> pending = new TreeMap<>(Comparator.comparingInt(Term::id));
    pending.put(array, Guard.ALWAYS);
    while (!pending.isEmpty()) {
      Map.Entry<Term, Guard> last = pending.pollLastEntry();
      Term term = last.getKey();
      Guard where = last.getValue();
      if (isBase(logic.under(guard, term), base) || guard.and(where).isNever()) {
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
