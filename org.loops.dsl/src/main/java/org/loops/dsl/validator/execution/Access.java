package org.loops.dsl.validator.execution;

import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.Guard;

/** A read or a write of memory, which is made wherever the guard holds. Trusted. */
public record Access(Guard guard, boolean writes, Term address, int bytes, Origin origin) {}
