package org.loops.dsl.pending;

import java.util.List;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.ir.Program;

public record Analysis(Program program, List<SourceFile> files) {}
