package org.loops.dsl.checks.secrets;

import org.loops.dsl.checks.msf.BranchPoints;
import org.loops.dsl.checks.secrets.hazards.Hazards;
import org.loops.dsl.checks.secrets.levels.HiddenVariables;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/** What the rules for one function share, apart from the state of the point at hand. */
final class FunctionScope {
  final Policy policy;
  final boolean usesAnnotations;
  final TimingRules timing;
  final HiddenVariables hidden;
  final Hazards hazards;
  final LocalLevels locals;
  final BranchPoints branches;
  final Inequalities inequalities;
  final Observations observations;
  final Contracts contracts;

  /** All that the function's stores may leave anywhere in memory. */
  Level corruption = Level.PUBLIC;

  FunctionScope(
      Function function, SecuritySignature signature, Hazards hazards, Contracts contracts) {
    this.contracts = contracts;
    this.hazards = hazards;
    policy = contracts.policy;
    usesAnnotations = contracts.purpose != Contracts.Purpose.MACHINE_CODE;
    observations = new Observations(contracts.purpose != Contracts.Purpose.VERDICT);
    timing = new TimingRules(contracts.target, policy.doit());
    hidden = new HiddenVariables(function);
    locals = new LocalLevels(function);
    branches = new BranchPoints(function);
    inequalities = new Inequalities(signature);
  }

  /** The programmer vouches for the value, but only on the paths that the program really takes. */
  Level declassified(Level level, Span where) {
    if (!usesAnnotations) {
      return level;
    }
    return policy.speculative()
        ? level.then(Trail.Event.DECLASSIFIED.at(where)).speculative()
        : Level.PUBLIC;
  }

  /** What a read of the place finds, in a variable of that type. */
  SecurityType found(Place.Named place, SecurityType type) {
    if (!hazards.stale().contains(place)) {
      return type;
    }
    Trail unwritten = Trail.Event.UNWRITTEN.at(place);
    return type.withContent(type.content().join(Level.secret(unwritten).speculative()));
  }

  /**
   * No correct path reads a variable without a value, but a mispredicted one finds what was left.
   */
  SecurityType unset(Variable variable) {
    Storage storage = variable.storage();
    boolean isStored = storage != Storage.GLOBAL && storage != Storage.INLINE;
    if (!(policy.speculative() && isStored) && !mayHoldOldSecret(variable)) {
      return SecurityType.PUBLIC;
    }
    Level left = Level.secret(Trail.Event.UNSET.at(variable.declaration(), variable.name()));
    return new SecurityType(storage.isPointer() ? left : Level.PUBLIC, left);
  }

  /** In the machine code, a word or a pointer that is not set holds some earlier value. */
  boolean mayHoldOldSecret(Variable variable) {
    return !usesAnnotations
        && switch (variable.storage()) {
          case REG, REG_PTR, STACK_PTR -> true;
          case STACK -> !variable.isArray();
          case INLINE, GLOBAL -> false;
        };
  }
}
