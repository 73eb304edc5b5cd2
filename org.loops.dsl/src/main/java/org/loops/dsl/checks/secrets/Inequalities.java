package org.loops.dsl.checks.secrets;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;

/**
 * Collects what one function needs of its signature's variables, and finds their least values. In
 * {@code fn f(p, x) { [p] = 0; return x; }}, the store needs {@code p <= public}, which becomes a
 * demand on the callers. The return needs {@code x <= result}, so the result gets the level of
 * {@code x}. Had {@code p} been declared secret, the first would be a violation.
 */
final class Inequalities {
  /** A dependence that reaches a leak. */
  record Flow(Level.Dependence dependence, Leak leak) {
    /** A real leak counts for more than a speculative one. */
    Flow worse(Flow other) {
      return dependence.isSpeculative() && !other.dependence.isSpeculative() ? other : this;
    }
  }

  /**
   * The least solution, and the inequalities that it cannot meet.
   *
   * @param values of the variables, in terms of those that the caller sets
   * @param violations the flows that are wrong for any caller
   * @param demands by variable, one flow for each that the caller must keep public
   */
  record Solution(List<Level> values, List<Flow> violations, Map<Integer, Flow> demands) {
    Level of(Level level) {
      return level.substitute(values::get);
    }
  }

  /** The key of a requirement, which the analysis of a loop meets once in each iteration. */
  private record Rule(Leak.Kind kind, Span span, Site site, Level upper) {}

  private record Requirement(Level level, Leak leak) {}

  private final SecuritySignature signature;
  private final Level[] lowerBounds;
  private final Map<Rule, Requirement> requirements = new LinkedHashMap<>();

  Inequalities(SecuritySignature signature) {
    this.signature = signature;
    lowerBounds = new Level[signature.names().size()];
    Arrays.fill(lowerBounds, Level.PUBLIC);
  }

  void requirePublic(Level level, Leak leak) {
    require(level, Level.PUBLIC, leak);
  }

  void require(Level level, Level upper, Leak leak) {
    if (level.isPublic() || upper.isSecret()) {
      return;
    }
    for (Level.Dependence variable : upper.dependences()) {
      if (isAdjustable(variable.source(), leak)) {
        lowerBounds[variable.source()] = lowerBounds[variable.source()].join(level.unconditional());
        return;
      }
    }
    requirements.merge(
        new Rule(leak.kind(), leak.span(), leak.site(), upper),
        new Requirement(level, leak),
        (old, more) -> new Requirement(old.level().join(more.level()), old.leak()));
  }

  /** Only the declared constraints can tie a rigid variable down. */
  private boolean isAdjustable(int variable, Leak leak) {
    return !signature.rigid().get(variable) || leak.kind() == Leak.Kind.CONSTRAINT;
  }

  Solution solve() {
    Solution solution = new Solution(leastValues(), new ArrayList<>(), new HashMap<>());
    // A variable that must be public is below any level, so those rules come first.
    requirements.keySet().stream()
        .sorted(Comparator.comparing(rule -> !rule.upper().isPublic()))
        .forEach(rule -> settle(requirements.get(rule), solution.of(rule.upper()), solution));
    return solution;
  }

  private void settle(Requirement requirement, Level upper, Solution solution) {
    for (Level.Dependence each : solution.of(requirement.level()).dependences()) {
      int source = each.source();
      Flow flow = new Flow(each, requirement.leak());
      if (upper.isPublic() && source != Level.SECRET && isAdjustable(source, flow.leak())) {
        solution.demands().merge(source, flow, Flow::worse);
      } else if (!upper.isSecret()
          && !upper.dependsOn(source)
          && !solution.demands().containsKey(source)) {
        solution.violations().add(flow);
      }
    }
  }

  private List<Level> leastValues() {
    List<Level> values = new ArrayList<>(Collections.nCopies(lowerBounds.length, Level.PUBLIC));
    for (SecuritySignature.Declared parameter : signature.parameters()) {
      parameter.limit(
          SecurityType.PUBLIC,
          (unused, upper) -> upper.dependences().forEach(each -> values.set(each.source(), upper)));
    }
    signature.rigid().stream().forEach(each -> values.set(each, Level.of(each, Trail.empty())));
    boolean grown = true;
    while (grown) {
      grown = false;
      for (int variable = 0; variable < lowerBounds.length; variable++) {
        Level value = values.get(variable).join(lowerBounds[variable].substitute(values::get));
        grown |= !value.equals(values.set(variable, value));
      }
    }
    return values;
  }
}
