package org.loops.dsl.validator.logic;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.term.NamedFunction;
import org.loops.dsl.term.Op;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.validator.logic.rules.LaneOperations;
import org.loops.dsl.validator.logic.rules.Sums;

/**
 * Applies the meaning of a vector operation without spelling out its lanes. The meaning is worked
 * out once, on placeholders, and a large result becomes a named function of the operands. Equal
 * meanings get the same function, so {@code x +4u64 y} and {@code vpaddq} give one term. The prover
 * opens such a function when it must. One instance serves all proofs of a program. Trusted.
 */
public final class Meanings {
  /** A result of no more terms than this is spelled out. */
  private static final int SMALL = 6;

  private record Use(Object operation, List<Term> operands) {}

  /** The parts of a body come after their operands, so the body itself is the last. */
  private record Definition(List<Term> parts, List<Term> parameters) {
    Term apply(List<Term> arguments) {
      Map<Term, Term> done = Maps.newHashMapWithExpectedSize(parts.size());
      for (Term part : parts) {
        List<Term> operands = new ArrayList<>(part.operands());
        operands.replaceAll(done::get);
        done.put(
            part,
            part.op() == Op.VARIABLE
                ? arguments.get(parameters.indexOf(part))
                : part.with(operands));
      }
      return done.get(Iterables.getLast(parts));
    }
  }

  private final TermPool pool = new TermPool(Logic.rules(new Sums(), Long.SIZE));
  private final Map<List<Integer>, Term> placeholders = new HashMap<>();
  private final Map<Use, List<Term>> bodies = new HashMap<>();
  private final Map<Term, Definition> byBody = new HashMap<>();
  private final Map<List<Object>, Definition> byLanes = new HashMap<>();
  private final Map<Term, NamedFunction> functions = new HashMap<>();
  private final Map<NamedFunction, Definition> definitions = new HashMap<>();

  /** The same as {@code meaning.apply(operands)}. Equal operations must have equal meanings. */
  public List<Term> apply(
      Object operation, List<Term> operands, Function<List<Term>, List<Term>> meaning) {
    // In the order of their age, so that exchanged operands of a symmetric meaning do not show.
    List<Term> distinct =
        operands.stream()
            .filter(each -> !each.isConstant())
            .distinct()
            .sorted(Comparator.comparingInt(Term::id))
            .toList();
    Map<Term, Term> arguments = new HashMap<>();
    List<Term> pattern = new ArrayList<>();
    for (Term operand : operands) {
      Term standIn =
          operand.isConstant() ? operand : placeholder(distinct.indexOf(operand), operand);
      arguments.put(standIn, operand);
      pattern.add(standIn);
    }
    List<Term> results = new ArrayList<>();
    for (Term body : bodies(operation, pattern, meaning)) {
      Definition definition = byBody.computeIfAbsent(body, this::define);
      List<Term> actual = definition.parameters().stream().map(arguments::get).toList();
      NamedFunction function = functions.get(body);
      results.add(
          function == null ? definition.apply(actual) : function.apply(body.bits(), actual));
    }
    return results;
  }

  /** Whether the meaning gives the same terms for any such operands in the reverse order. */
  boolean isSymmetric(
      Object operation, List<Term> operands, Function<List<Term>, List<Term>> meaning) {
    List<Term> pattern = new ArrayList<>();
    operands.forEach(operand -> pattern.add(placeholder(pattern.size(), operand)));
    return operands.stream().map(Term::bits).distinct().count() == 1
        && bodies(operation, pattern, meaning)
            .equals(bodies(operation, Lists.reverse(pattern), meaning));
  }

  private List<Term> bodies(
      Object operation, List<Term> pattern, Function<List<Term>, List<Term>> meaning) {
    return bodies.computeIfAbsent(new Use(operation, pattern), use -> meaning.apply(pattern));
  }

  /** What an application of one of these functions stands for. */
  Optional<Term> opened(Term application, ProofBudget budget) {
    Definition definition = definitions.get(application.function());
    if (definition == null) {
      return Optional.empty();
    }
    List<Term> operands = new ArrayList<>(application.operands());
    int at = Iterables.indexOf(operands, Meanings::isMask);
    if (at >= 0) {
      List<Term> lanes = operands.remove(at).operands();
      lanes.forEach(lane -> operands.add(lane.operand(0)));
      definition =
          byLanes.computeIfAbsent(
              List.of(application.function(), at, lanes.size()),
              key -> withMask(application, at, operands));
    }
    budget.spend(definition.parts().size());
    return Optional.of(definition.apply(operands));
  }

  private static boolean isMask(Term word) {
    return word.op() == Op.CONCAT
        && word.operands().stream()
            .allMatch(
                lane ->
                    lane.op() == Op.SIGN_EXTEND
                        && lane.operand(0).bits() == 1
                        && lane.bits() == word.operand(0).bits());
  }

  /**
   * The function with the conditions of a mask as its last operands. A blend of bytes then chooses
   * whole lanes, and does not cut their terms into pieces.
   */
  private Definition withMask(Term application, int at, List<Term> operands) {
    List<Term> parameters = new ArrayList<>();
    operands.forEach(operand -> parameters.add(placeholder(parameters.size(), operand)));
    List<Term> lanes = application.operand(at).operands();
    int others = operands.size() - lanes.size();
    List<Term> arguments = new ArrayList<>(parameters.subList(0, others));
    arguments.add(
        at,
        Term.ofLanes(
            lanes.size(), lane -> parameters.get(others + lane).resize(lanes.get(0).bits(), true)));
    Term body = definitions.get(application.function()).apply(arguments);
    return new Definition(ImmutableList.copyOf(Term.parts(List.of(body))), parameters);
  }

  private Term placeholder(int number, Term operand) {
    return placeholders.computeIfAbsent(
        List.of(number, operand.bits()), key -> pool.variable("$" + number, operand.bits()));
  }

  private Definition define(Term body) {
    List<Term> parameters = new ArrayList<>(body.variables());
    parameters.sort(Comparator.comparing(Term::toString));
    Definition definition =
        new Definition(
            ImmutableList.copyOf(Term.parts(List.of(LaneOperations.asRotations(body)))),
            parameters);
    if (definition.parts().size() > SMALL) {
      NamedFunction function =
          new NamedFunction(
              "lanes" + functions.size(),
              numbers -> {
                List<Term> constants = new ArrayList<>();
                for (Term parameter : definition.parameters()) {
                  constants.add(Term.constant(numbers.get(constants.size()), parameter.bits()));
                }
                return definition.apply(constants).value();
              });
      functions.put(body, function);
      definitions.put(function, definition);
    }
    return definition;
  }
}
