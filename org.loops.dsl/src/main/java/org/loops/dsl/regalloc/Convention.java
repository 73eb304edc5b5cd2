package org.loops.dsl.regalloc;

import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Register;

/** Where a function takes and gives its words, and which registers a call of it may change. */
public record Convention(
    List<Register> parameters, List<Register> results, Set<Register> overwritten) {}
