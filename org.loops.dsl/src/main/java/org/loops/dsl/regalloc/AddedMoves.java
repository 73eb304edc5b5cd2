package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Value;

/**
 * Warns of the moves that the source does not have. Each copy of the source that took no
 * instruction excuses one move within its group of values.
 */
final class AddedMoves {
  private record Move(Value value, Site site) {}

  private final Plan plan;
  private final List<Move> added = new ArrayList<>();
  private final Map<Integer, Integer> savedByGroup = new HashMap<>();

  AddedMoves(Plan plan) {
    this.plan = plan;
  }

  void add(Value value, Site site) {
    added.add(new Move(value, site));
  }

  /** A copy into this value is in the source, and took no instruction. */
  void save(Value value) {
    savedByGroup.merge(plan.group(value), 1, Integer::sum);
  }

  void report(Reporter reporter) {
    for (Move move : added) {
      if (savedByGroup.merge(plan.group(move.value()), -1, Integer::sum) < 0) {
        String message =
            "the compiler adds a move of %s here".formatted(PressureReport.nameOf(move.value()));
        reporter.report(move.site().diagnostic(Code.EXTRA_ASSIGNMENT, message));
      }
    }
  }
}
