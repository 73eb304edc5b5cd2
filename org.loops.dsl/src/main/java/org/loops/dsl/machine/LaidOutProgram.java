package org.loops.dsl.machine;

import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Program;

/**
 * A program in which arrays have become addresses, with the frame of each function by its name, and
 * the globals that are used.
 */
public record LaidOutProgram(Program program, Map<String, Frame> frames, List<Datum> data) {}
