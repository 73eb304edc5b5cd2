package org.loops.dsl.frontend.context;

import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Type;

/** A type, with the annotations that its alias hands on to variables. */
public record NamedType(Type type, Annotations annotations) {}
