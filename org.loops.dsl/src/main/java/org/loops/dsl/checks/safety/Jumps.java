package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.ir.Statement;

/** The paths that have taken an exit, until the analysis reaches the end of its block. */
final class Jumps {
  private final Exploration exploration;
  private Map<Statement.Label, List<AbstractState>> pending = new LinkedHashMap<>();

  Jumps(Exploration exploration) {
    this.exploration = exploration;
  }

  void add(Statement.Label label, List<AbstractState> paths) {
    if (!paths.isEmpty()) {
      pending.merge(label, new ArrayList<>(paths), exploration::union);
    }
  }

  void clear() {
    pending.clear();
  }

  void addAll(Map<Statement.Label, List<AbstractState>> others) {
    others.forEach(this::add);
  }

  /** Removes and returns the paths that jump to this label. */
  List<AbstractState> arrive(Statement.Label label) {
    List<AbstractState> paths = pending.remove(label);
    return paths == null ? List.of() : paths;
  }

  /** Runs the work and returns the jumps out of it, which count only if the caller adds them. */
  Map<Statement.Label, List<AbstractState>> isolated(Runnable work) {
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
