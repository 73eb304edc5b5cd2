package org.loops.dsl.machine;

import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;

/**
 * A program in which arrays have become addresses, with the frame of each function by its name, and
 * the globals that are used.
 */
public record LaidOutProgram(
    Program program,
    Map<String, Frame> frames,
    List<Datum> data,
    Map<Variable, Placement> placements) {
  /**
   * Where a variable of the expanded program went: a stack array so many bytes into another or into
   * a global, and a pointer into the word that holds its address.
   */
  public record Placement(Variable owner, int offset) {}

  public LaidOutProgram with(Program other) {
    return new LaidOutProgram(other, frames, data, placements);
  }
}
