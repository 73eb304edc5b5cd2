package org.loops.dsl.checks.secrets;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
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
    BiConsumer<Level, Level> raise =
        (level, upper) -> {
          for (Level.Dependence each : upper.dependences()) {
            values.set(each.source(), values.get(each.source()).join(level.unconditional()));
          }
        };
    for (int index = 0; index < arguments.size(); index++) {
      signature.parameters().get(index).limit(arguments.get(index), raise);
    }
    return values;
  }

  /** Requires of one argument what the declared type and the body need of it. */
  void limit(int parameter, SecurityType argument, Leak at, Inequalities caller) {
    SecuritySignature.Declared declared = signature.parameters().get(parameter);
    declared.limit(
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
      String subject = "`" + declared + "`";
      Leak promise = new Leak(Leak.Kind.ARGUMENT, declared.declaration(), subject, function.site());
      return Optional.of(promise.seenFrom(argument, function.name(), Trail.empty(), false));
    }
    Trail passed = Trail.Event.PASSED.at(argument.span(), function.name());
    Inequalities.Flow flow = solution.demands().get(upper.dependences().get(0).source());
    if (flow == null) {
      return Optional.empty();
    }
    Trail trail = passed.then(flow.dependence().trail());
    boolean isSpeculative = flow.dependence().isSpeculative();
    return Optional.of(flow.leak().seenFrom(argument, function.name(), trail, isSpeculative));
  }

  /** The leaks that it has only because a call has handed it a hazard. */
  List<Inequalities.Flow> violationsBeyond(SecurityContract plain) {
    List<Site> known = Lists.transform(plain.solution.violations(), flow -> flow.leak().site());
    return solution.violations().stream()
        .filter(flow -> !known.contains(flow.leak().site()))
        .toList();
  }

  /** Whether a caller may pass a secret for the variable. */
  boolean allowsSecret(int variable) {
    return !solution.demands().containsKey(variable);
  }
}
