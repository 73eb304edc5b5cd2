package org.loops.dsl.backend;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Locale;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;

/** Refuses a jump that may be too long for the processor, which only the linker would find. */
public final class JumpReach {
  private JumpReach() {}

  /** Takes a function whose blocks end in their jumps. */
  public static void check(MachineFunction function, int mostRows, Reporter reporter) {
    List<Block> blocks = function.blocks();
    int[] starts = new int[blocks.size() + 1];
    for (int at = 0; at < blocks.size(); at++) {
      starts[at + 1] = starts[at] + blocks.get(at).instructions().size();
    }
    for (int at = 0; at < blocks.size(); at++) {
      for (int target : blocks.get(at).successors()) {
        if (Math.abs(starts[target] - starts[at + 1]) > mostRows) {
          String message =
              String.format(
                  Locale.ROOT,
                  "this jump is past the limit of %,d instructions for this processor",
                  mostRows);
          reporter.report(
              Iterables.getLast(blocks.get(at).instructions())
                  .site()
                  .diagnostic(Code.LIMIT_EXCEEDED, message)
                  .cure("keep a loop rolled, or move code into a function that is not inline"));
          return;
        }
      }
    }
  }
}
