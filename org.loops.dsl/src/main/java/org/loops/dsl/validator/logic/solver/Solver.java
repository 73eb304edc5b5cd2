package org.loops.dsl.validator.logic.solver;

import com.google.common.base.Suppliers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.term.WordRange;

/**
 * Decides whether conditions can hold together, when some of their parts may be anything in their
 * range. It copies them onto numbered variables, so a question of a shape that it has seen, such as
 * that for the next lane of a vector, is only looked up. Trusted.
 */
public final class Solver {
  /** How far one question may go: the steps of arithmetic, and the conflicts of the SAT solver. */
  public record Limits(int steps, int conflicts) {}

  private record Leaf(int number, int bits, WordRange range) {}

  private record Question(List<Term> conditions, Limits limits) {}

  private static final Limits SHORT = new Limits(30_000, 1500);

  private final LongConsumer meter;
  private final TermPool shapes = new TermPool(List.of());
  private final Map<Leaf, Term> variables = new HashMap<>();
  private final Map<Question, Answer> answers = new HashMap<>();

  /** The meter is told of all work, in steps. */
  public Solver(LongConsumer meter) {
    this.meter = meter;
  }

  /** Looks only into the {@code inner} terms, and into no function. */
  public Answer solve(List<Term> conditions, Set<Term> inner, Limits limits) {
    Map<Term, Term> copies = new HashMap<>();
    Map<Term, Term> leaves = new HashMap<>();
    List<Term> shape = conditions.stream().map(each -> copy(each, inner, copies, leaves)).toList();
    meter.accept(copies.size());
    Answer answer =
        answers.computeIfAbsent(
            new Question(shape, limits), key -> answer(shape, copies.values(), limits));
    if (answer instanceof Answer.Possible possible) {
      Map<Term, BigInteger> values = new HashMap<>();
      possible.values().forEach((variable, value) -> values.put(leaves.get(variable), value));
      return new Answer.Possible(values);
    }
    return answer;
  }

  private Term copy(Term term, Set<Term> inner, Map<Term, Term> copies, Map<Term, Term> leaves) {
    Term copy = term.isConstant() ? term : copies.get(term);
    if (copy == null) {
      if (term.op() == Op.VARIABLE || term.op() == Op.FUNCTION || !inner.contains(term)) {
        copy =
            variables.computeIfAbsent(
                new Leaf(leaves.size(), term.bits(), term.range()),
                leaf -> shapes.variable("$" + leaf.number(), leaf.bits(), leaf.range()));
        leaves.put(copy, term);
      } else {
        List<Term> operands = new ArrayList<>();
        term.operands().forEach(operand -> operands.add(copy(operand, inner, copies, leaves)));
        copy = term.with(operands);
      }
      copies.put(term, copy);
    }
    return copy;
  }

  /** Each procedure has a short try before either has a long one. */
  private Answer answer(List<Term> conditions, Collection<Term> parts, Limits limits) {
    Supplier<Circuit> circuit = Suppliers.memoize(() -> new Circuit(conditions, meter));
    List<Supplier<Answer>> attempts = new ArrayList<>();
    if (Suitability.ofGates(parts, limits) && !Suitability.ofArithmetic(parts)) {
      attempts.add(() -> circuit.get().simulate());
    }
    for (Limits each :
        limits.conflicts() > SHORT.conflicts() ? List.of(SHORT, limits) : List.of(limits)) {
      if (parts.stream().anyMatch(part -> part.bits() > 1)) {
        attempts.add(() -> new IntegerReading(conditions, meter).solve(each.steps()));
      }
      if (Suitability.ofGates(parts, each)) {
        attempts.add(() -> circuit.get().solve(each.conflicts()));
      }
    }
    Answer answer = new Answer.Unknown();
    for (Supplier<Answer> attempt : attempts) {
      answer = attempt.get();
      if (answer instanceof Answer.Impossible
          || (answer instanceof Answer.Possible possible && holds(conditions, possible.values()))) {
        break;
      }
    }
    return answer;
  }

  private static boolean holds(List<Term> conditions, Map<Term, BigInteger> values) {
    return Term.concat(conditions)
        .substitute(
            variable ->
                Term.constant(
                    values.getOrDefault(variable, variable.range().min()), variable.bits()))
        .is(-1);
  }
}
