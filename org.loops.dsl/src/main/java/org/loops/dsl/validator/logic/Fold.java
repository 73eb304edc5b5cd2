package org.loops.dsl.validator.logic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;

/**
 * A commutative and associative operation. Trusted.
 *
 * @param joined gives the words that a term joins by it, or none
 */
public record Fold(Function<Term, List<Term>> joined, boolean isIdempotent) {
  public static Stream<Fold> all() {
    return Stream.concat(
        Stream.of(new Fold(Fold::summands, false)),
        Stream.of(Reordering.values()).map(kind -> new Fold(kind::joined, kind != Reordering.XOR)));
  }

  private static List<Term> summands(Term term) {
    return switch (term.op()) {
      case ADD -> term.operands();
      case SUBTRACT -> List.of(term.operand(0), term.operand(1).negate());
      default -> List.of();
    };
  }

  /**
   * If a term is the variable, joined with other words under some conditions: those words and
   * conditions. The caller must see that they do not depend on the variable.
   */
  public Optional<List<Term>> contributions(Term variable, Term term) {
    Set<Term> dependent = new HashSet<>(Set.of(variable));
    for (Term part : Term.parts(List.of(term))) {
      if (part.operands().stream().anyMatch(dependent::contains)) {
        dependent.add(part);
      }
    }
    List<Term> others = new ArrayList<>();
    Set<Term> seen = new HashSet<>(Set.of(variable));
    Deque<Term> pending = new ArrayDeque<>(List.of(term));
    while (!pending.isEmpty()) {
      Term link = pending.remove();
      if (!seen.add(link)) {
        continue;
      }
      List<Term> both = joined.apply(link);
      if (link.op() == Op.SELECT && !dependent.contains(link.operand(0))) {
        others.add(link.operand(0));
        pending.addAll(link.operands().subList(1, 3));
      } else if (both.stream().filter(dependent::contains).count() == 1) {
        both.forEach(each -> (dependent.contains(each) ? pending : others).add(each));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(others);
  }
}
