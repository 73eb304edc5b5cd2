package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Variable;

/**
 * All that a call needs to know of its callee. Its levels are in terms of the variables of the
 * signature's parameters.
 *
 * @param corruption what its stores may leave anywhere in memory, under misspeculation
 */
record SecurityContract(
    Function function,
    SecuritySignature signature,
    Inequalities.Solution solution,
    List<SecurityType> results,
    Level corruption,
    Observations observations) {
  /** The values that arguments of these types give to the variables. */
  List<Level> bind(List<SecurityType> arguments) {
    List<Level> values =
        new ArrayList<>(Collections.nCopies(signature.names().size(), Level.PUBLIC));
    for (int index = 0; index < arguments.size(); index++) {
      signature
          .parameters()
          .get(index)
          .limit(
              arguments.get(index),
              (level, upper) -> {
                for (Level.Dependence each : upper.dependences()) {
                  values.set(each.source(), values.get(each.source()).join(level.unconditional()));
                }
              });
    }
    return values;
  }

  /** Requires of one argument what the declared type and the body need of it. */
  void limit(int parameter, SecurityType argument, Leak at, Inequalities caller) {
    signature
        .parameters()
        .get(parameter)
        .limit(
            argument,
            (level, upper) -> {
              if (!level.isPublic() && !upper.isSecret()) {
                needOf(parameter, upper, at).ifPresent(leak -> caller.requirePublic(level, leak));
              }
            });
  }

  private Optional<Leak> needOf(int parameter, Level upper, Leak argument) {
    if (upper.isPublic()) {
      Variable declared = function.parameters().get(parameter);
      Leak promise =
          new Leak(
              Leak.Kind.ARGUMENT, declared.declaration(), "`" + declared + "`", function.site());
      return Optional.of(promise.seenFrom(argument, function.name(), Trail.empty(), false));
    }
    Trail passed = Trail.Event.PASSED.at(argument.span(), function.name());
    return Optional.ofNullable(solution.demands().get(upper.dependences().get(0).source()))
        .map(
            flow ->
                flow.leak()
                    .seenFrom(
                        argument,
                        function.name(),
                        passed.then(flow.dependence().trail()),
                        flow.dependence().isSpeculative()));
  }

  /** The leaks that it has only because a call has handed it a hazard. */
  List<Inequalities.Flow> violationsBeyond(SecurityContract plain) {
    return solution.violations().stream()
        .filter(
            flow ->
                plain.solution.violations().stream()
                    .noneMatch(each -> each.leak().site().equals(flow.leak().site())))
        .toList();
  }

  /** Whether a caller may pass a secret for the variable. */
  boolean allowsSecret(int variable) {
    return !solution.demands().containsKey(variable);
  }
}
