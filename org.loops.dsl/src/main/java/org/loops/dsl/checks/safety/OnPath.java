package org.loops.dsl.checks.safety;

import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Modular;

/** A part of the check that works on one path. Each is a mere view, and leads to the others. */
interface OnPath {
  Exploration exploration();

  AbstractState path();

  default Facts facts() {
    return path().facts();
  }

  default Modular modular() {
    return exploration().modular;
  }

  default ExpressionEffects expressions() {
    return exploration().on(path());
  }

  default PlaceAccess places() {
    return new PlaceAccess(exploration(), path());
  }

  default AddressChecks addresses() {
    return new AddressChecks(exploration(), path());
  }
}
