package org.loops.dsl.frontend;

import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Type;

/** A type, with the annotations that its alias hands on to variables. */
record NamedType(Type type, Annotations annotations) {}
