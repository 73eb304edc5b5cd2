package org.loops.dsl;

import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.x86.emit.Assembly;

/**
 * What the passes made of a program. Each result lacks the functions that had an error by then.
 *
 * @param evaluations what the {@code exec} directives gave, as text to print
 * @param products those that were asked for, or none if the program was refused
 */
public record Compilation(
    Analysis source,
    Program lowered,
    Program expanded,
    LaidOutProgram laidOut,
    MachineProgram selected,
    MachineProgram allocated,
    Assembly assembly,
    String evaluations,
    List<Diagnostic> diagnostics,
    boolean isRefused,
    Map<Product, String> products) {}
