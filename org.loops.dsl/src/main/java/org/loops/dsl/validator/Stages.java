package org.loops.dsl.validator;

import java.util.List;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.validator.assembly.CompiledCode;

/**
 * The programs that a compilation went through. Only the first is believed: each of the others is
 * proved against the one before it.
 *
 * @param copyBytes how many bytes a {@code #copy} moves at once, which is a hint
 */
public record Stages(
    Program typed,
    Program vectorised,
    Program lowered,
    Program expanded,
    LaidOutProgram laidOut,
    CompiledCode code,
    int copyBytes) {
  /** Those of the source. */
  public List<Function> exports() {
    return typed.functions().stream().filter(Function::isExported).toList();
  }

  public Stages withCode(CompiledCode other) {
    return new Stages(typed, vectorised, lowered, expanded, laidOut, other, copyBytes);
  }
}
