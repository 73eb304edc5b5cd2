package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.ir.Statement;

/** The paths that are on their way to the ends of labelled blocks. */
final class Jumps {
  private final Exploration exploration;
  private Map<Statement.Label, List<AbstractState>> pending = new LinkedHashMap<>();

  Jumps(Exploration exploration) {
    this.exploration = exploration;
  }

  void add(Statement.Label label, List<AbstractState> paths) {
    if (!paths.isEmpty()) {
      pending.merge(label, new ArrayList<>(paths), exploration::either);
    }
  }

  void addAll(Map<Statement.Label, List<AbstractState>> others) {
    others.forEach(this::add);
  }

  /** Those that have come to the end of that block. */
  List<AbstractState> arrive(Statement.Label label) {
    List<AbstractState> paths = pending.remove(label);
    return paths == null ? List.of() : paths;
  }

  /** Gives the jumps that leave the work, and leaves it to the caller to count them. */
  Map<Statement.Label, List<AbstractState>> apart(Runnable work) {
    Map<Statement.Label, List<AbstractState>> outer = pending;
    Map<Statement.Label, List<AbstractState>> inner = new LinkedHashMap<>();
    pending = inner;
    try {
      work.run();
    } finally {
      pending = outer;
    }
    return inner;
  }
}
