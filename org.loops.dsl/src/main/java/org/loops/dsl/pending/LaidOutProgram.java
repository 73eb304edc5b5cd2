package org.loops.dsl.pending;

import org.loops.dsl.ir.Program;

public record LaidOutProgram(Program program) {}
