package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.checks.safety.domain.AbstractState;

/** The paths on which a condition holds, and those on which it does not. */
record Sides(List<AbstractState> yes, List<AbstractState> no) {
  Sides() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  List<AbstractState> on(boolean holds) {
    return holds ? yes : no;
  }

  Sides negated() {
    return new Sides(/* yes= */ no, /* no= */ yes);
  }

  void addAll(Sides others) {
    yes.addAll(others.yes);
    no.addAll(others.no);
  }

  List<AbstractState> both() {
    List<AbstractState> all = new ArrayList<>(yes);
    all.addAll(no);
    return all;
  }
}
