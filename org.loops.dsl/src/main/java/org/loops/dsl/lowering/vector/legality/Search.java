package org.loops.dsl.lowering.vector.legality;

import java.util.Optional;
import java.util.function.Consumer;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;

/**
 * What a quantified loop looks for. Vector code only skips the iterations that decide nothing. The
 * plain loop then finds the deciding element itself, and sets the variables.
 *
 * @param missing how many more hits it needs, for the quantifier N. It is positive
 * @param declassifies whether the loop's statements declassify a value
 * @param test adds what the plain loop does about a {@code hit}
 */
public record Search(
    Optional<Place.Var> missing, boolean declassifies, Expr hit, Consumer<CodeBuffer> test) {}
