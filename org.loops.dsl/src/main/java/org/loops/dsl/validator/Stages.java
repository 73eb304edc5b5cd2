package org.loops.dsl.validator;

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
    Program expanded,
    LaidOutProgram laidOut,
    CompiledCode code,
    int copyBytes) {}
