package org.loops.dsl.frontend.context;

import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.KnownAnnotation;

/** An annotation that is misplaced or misspelt, with the warning that it does nothing. */
public record IgnoredAnnotation(KnownAnnotation meant, Diagnostic warning) {}
