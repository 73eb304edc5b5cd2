package org.loops.dsl.ir.analysis;

import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * A block after inlining and unrolling, apart from its function.
 *
 * @param origins what the block's own variables stand for in that function: a variable, or a cell
 *     of a register array. The other variables are globals, or those of inlined calls
 * @param globals the program's, and one for each local global of an inlined call
 */
public record Fragment(
    List<Statement> block, Map<Variable, Place.Named> origins, List<Global> globals) {}
