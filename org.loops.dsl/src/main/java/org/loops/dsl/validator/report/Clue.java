package org.loops.dsl.validator.report;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.ProofBudget;
import org.loops.dsl.validator.logic.Sample;
import org.loops.dsl.validator.tree.Ports;

/**
 * The prover's model of a failed claim. It may be of a state in a loop that no call reaches, so it
 * is only something to try.
 */
record Clue(Sample sample, Map<String, Term> variables) {
  static Optional<Clue> of(Throwable failure) {
    Optional<Unproved.Difference> difference =
        failure instanceof Unproved unproved ? unproved.difference() : Optional.empty();
    try {
      return difference.flatMap(Clue::of);
    } catch (ProofBudget.Exhausted tooHard) {
      return Optional.empty();
    }
  }

  private static Optional<Clue> of(Unproved.Difference claim) {
    if (claim.source().bits() != claim.target().bits()) {
      return Optional.empty();
    }
    Map<String, Term> variables = new LinkedHashMap<>();
    Stream.of(claim.source(), claim.target(), claim.guard().term())
        .flatMap(term -> term.variables().stream())
        .sorted(Comparator.comparingInt(Term::id))
        .forEach(variable -> variables.putIfAbsent(variable.toString(), variable));
    return claim
        .logic()
        .prover()
        .counterexample(claim.guard(), claim.source(), claim.target())
        .map(sample -> new Clue(sample, variables));
  }

  List<BigInteger> words() {
    return variables.values().stream().flatMap(each -> value(each).stream()).toList();
  }

  Optional<BigInteger> word(int parameter) {
    return argument(parameter).flatMap(this::value);
  }

  /** The first bytes of an array, or those that a pointer leads to. */
  Optional<BigInteger> bytes(int parameter, int count) {
    Optional<BigInteger> address = word(parameter);
    long start = address.orElse(BigInteger.ZERO).longValue();
    return (address.isPresent()
            ? Optional.ofNullable(variables.get(Symbols.MEMORY))
            : argument(parameter))
        .filter(ByteArrays::isArray)
        .flatMap(
            array -> within(() -> Inputs.number(count, at -> sample.byteAt(array, start + at))));
  }

  private Optional<Term> argument(int parameter) {
    return Optional.ofNullable(variables.get(Ports.argument(parameter).toString()));
  }

  private Optional<BigInteger> value(Term variable) {
    return ByteArrays.isArray(variable)
        ? Optional.empty()
        : within(() -> sample.value(variable).value());
  }

  /** A sample spends what is left of its proof's budget. */
  private static Optional<BigInteger> within(Supplier<BigInteger> value) {
    try {
      return Optional.of(value.get());
    } catch (ProofBudget.Exhausted spent) {
      return Optional.empty();
    }
  }
}
