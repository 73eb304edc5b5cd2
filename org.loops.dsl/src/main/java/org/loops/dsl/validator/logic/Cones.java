package org.loops.dsl.validator.logic;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.solver.Suitability;

/** Chooses the parts of terms that a question looks into. Not trusted: any choice is sound. */
final class Cones {

  /** Which of two terms have some part. */
  enum Owner {
    FIRST,
    SECOND,
    BOTH
  }

  private static final int FEW = 150;
  private static final int SMALL = 3000;

  private Cones() {}

  /**
   * The parts that only one of two terms has, and the shared ones right below those, in the order
   * in which they were made. It takes no time for what lies further below.
   */
  static Map<Term, Owner> owners(Term first, Term second) {
    TreeMap<Term, Owner> pending = new TreeMap<>(Comparator.comparingInt(Term::id));
    Map<Term, Owner> owners = new TreeMap<>(Comparator.comparingInt(Term::id));
    Set<Term> open = new HashSet<>();
    Set<Term> near = new HashSet<>(List.of(first, second));
    mark(first, Owner.FIRST, pending, open);
    mark(second, Owner.SECOND, pending, open);
    while (!open.isEmpty()) {
      Map.Entry<Term, Owner> last = pending.pollLastEntry();
      if (open.remove(last.getKey())) {
        near.addAll(last.getKey().operands());
      }
      if (near.contains(last.getKey())) {
        owners.put(last.getKey(), last.getValue());
      }
      last.getKey().operands().forEach(operand -> mark(operand, last.getValue(), pending, open));
    }
    pending.keySet().stream().filter(near::contains).forEach(each -> owners.put(each, Owner.BOTH));
    return new LinkedHashMap<>(owners);
  }

  private static void mark(Term term, Owner owner, Map<Term, Owner> pending, Set<Term> open) {
    if (term.isConstant()) {
      return;
    }
    if (pending.merge(term, owner, (one, other) -> one == other ? one : Owner.BOTH) == Owner.BOTH) {
      open.remove(term);
    } else {
      open.add(term);
    }
  }

  /** The topmost parts that two terms share, unless one sees them in columns and the other not. */
  static Set<Term> floor(Term first, Term second) {
    Map<Term, Owner> owners = owners(first, second);
    return owners.keySet().stream().anyMatch(part -> ByteArrays.is(ByteArrays.COLUMN, part))
        ? Set.of()
        : Maps.filterValues(owners, Owner.BOTH::equals).keySet();
  }

  /** What the sides of an equation do not share, and the mere wiring below that. */
  static Set<Term> unshared(Term first, Term second) {
    Set<Term> inner = new HashSet<>();
    owners(first, second)
        .forEach(
            (term, owner) -> {
              if (owner == Owner.BOTH) {
                addWiring(term, inner);
              } else {
                inner.add(term);
              }
            });
    return inner;
  }

  /** The parts, with all the words that they are computed from, down to loads and arrays. */
  static Set<Term> withWords(Set<Term> parts) {
    return Sets.newHashSet(
        Traverser.<Term>forGraph(part -> ByteArrays.isArray(part) ? List.of() : part.operands())
            .breadthFirst(parts));
  }

  private static void addWiring(Term term, Set<Term> inner) {
    boolean isWiring =
        switch (term.op()) {
          case EXTRACT, CONCAT, ZERO_EXTEND, SIGN_EXTEND, NOT -> true;
          default -> false;
        };
    if (isWiring && inner.add(term)) {
      term.operands().forEach(operand -> addWiring(operand, inner));
    }
  }

  /** So many parts nearest to the root. Those that are {@code free} do not count. */
  static Set<Term> nearest(Term root, int count, Set<Term> free, Predicate<Term> isWanted) {
    Set<Term> near = new LinkedHashSet<>();
    Deque<Term> pending = new ArrayDeque<>(List.of(root));
    int left = count;
    while (!pending.isEmpty()) {
      Term term = pending.remove();
      boolean isFree = free.contains(term);
      if (!term.isConstant() && (isFree || (left > 0 && isWanted.test(term))) && near.add(term)) {
        left -= isFree ? 0 : 1;
        pending.addAll(term.operands());
      }
    }
    return near;
  }

  static Set<Term> nearest(Term root, int count) {
    return nearest(root, count, Set.of(), term -> true);
  }

  /** The bits of the unknowns that these parts are computed from. */
  static int inputBits(Set<Term> inner) {
    return inner.stream()
        .flatMap(part -> part.operands().stream())
        .filter(each -> each.op() == Op.VARIABLE || !(each.isConstant() || inner.contains(each)))
        .distinct()
        .mapToInt(Term::bits)
        .sum();
  }

  /** Whether it only joins conditions. */
  static boolean isConnective(Term term) {
    return term.bits() == 1 && term.operands().stream().allMatch(each -> each.bits() == 1);
  }

  /** Gives terms that use the same loads one leader, and those that use none another. */
  static Function<Term, Term> groups(Set<Term> terms) {
    MutableGraph<Term> uses = GraphBuilder.undirected().allowsSelfLoops(true).build();
    for (Term term : terms) {
      Set<Term> loads = loads(term);
      (loads.isEmpty() ? Set.of(Term.TRUE) : loads).forEach(load -> uses.putEdge(term, load));
    }
    Map<Term, Term> leaders = new HashMap<>();
    for (Term term : terms) {
      if (!leaders.containsKey(term)) {
        Graphs.reachableNodes(uses, term).forEach(each -> leaders.put(each, term));
      }
    }
    return leaders::get;
  }

  static Set<Term> loads(Term term) {
    Traverser<Term> parts =
        Traverser.forGraph(
            part -> ByteArrays.is(ByteArrays.LOAD, part) ? List.of() : part.operands());
    return Streams.stream(parts.breadthFirst(term))
        .limit(SMALL)
        .filter(part -> ByteArrays.is(ByteArrays.LOAD, part))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Whether it is cheap to work out their values. */
  static boolean areSmall(List<Term> terms) {
    return Iterables.size(
            Iterables.limit(Traverser.forGraph(Term::operands).breadthFirst(terms), SMALL))
        < SMALL;
  }

  /** Whether two words differ only in a few sums, comparisons and choices. */
  static boolean differLinearly(Term one, Term other) {
    Set<Term> own = unshared(one, other);
    return own.size() <= FEW && own.stream().allMatch(Suitability::isLinear);
  }
}
