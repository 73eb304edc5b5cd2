package org.loops.dsl.validator.assembly;

import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.CodeHints;

/**
 * An assembly text, with the processor and the convention that it is for, and the hints to it.
 * Trusted.
 */
public record CompiledCode(
    SourceFile text,
    AssemblyListing.Reader reader,
    Target target,
    Abi convention,
    CodeHints hints) {}
