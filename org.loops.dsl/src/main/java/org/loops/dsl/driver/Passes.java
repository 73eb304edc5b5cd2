package org.loops.dsl.driver;

import org.loops.dsl.Pass;
import org.loops.dsl.Step;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.x86.emit.Assembly;

/** The table of passes. */
final class Passes {
  static final Step FRONT_END = new Step("frontend", Pass.FRONTEND);

  static final Chain<Program, MachineProgram> CODE = MachinePasses.after(TreePasses.table());
  static final Chain<Program, Assembly> TABLE = MachinePasses.printed(CODE);

  private Passes() {}
}
