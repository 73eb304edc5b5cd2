package org.loops.dsl;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.machine.Frame;

/**
 * What the passes made of a program. It keeps none of the forms in between, which can be large.
 *
 * @param frames by function, and also for one that had an error after its frame was laid out
 * @param compiled the functions in the assembly, which lacks those that had an error
 * @param evaluations what the {@code exec} directives gave, as text to print
 * @param products those that were asked for, or none if the program was refused
 * @param safety what the safety check found, if it was asked for
 * @param validation what the validator found, if it was asked for and the program compiles
 */
public record Compilation(
    Analysis source,
    Map<String, Frame> frames,
    Set<String> compiled,
    Assembly assembly,
    String evaluations,
    List<Diagnostic> diagnostics,
    boolean isRefused,
    Map<Product, String> products,
    Optional<SafetyChecker.Report> safety,
    Optional<Validation> validation) {}
