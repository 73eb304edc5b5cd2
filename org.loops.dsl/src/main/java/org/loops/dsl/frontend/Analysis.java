package org.loops.dsl.frontend;

import java.util.List;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.frontend.context.IgnoredAnnotation;
import org.loops.dsl.frontend.context.SymbolIndex;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.print.Transcript;
import org.loops.dsl.ir.safety.SafetyDemands;

/**
 * What the front end learnt.
 *
 * @param program without the functions that have errors, and without their callers
 * @param files every file that was read, the entry first; each one's name is its path
 */
public record Analysis(
    Program program,
    List<SourceFile> files,
    SymbolIndex symbols,
    Transcript transcript,
    SafetyDemands safety,
    List<IgnoredAnnotation> ignoredAnnotations) {}
