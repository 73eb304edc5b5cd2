package org.loops.dsl.frontend;

import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.SafetyContract;
import org.loops.dsl.ir.Transcript;

/**
 * What the front end learnt.
 *
 * @param program without the functions that have errors, and without their callers
 * @param files every file that was read, the entry first; each one's name is its path
 * @param contracts by the names of the export functions that have one
 */
public record Analysis(
    Program program,
    List<SourceFile> files,
    SymbolIndex symbols,
    Transcript transcript,
    Map<String, SafetyContract> contracts) {}
