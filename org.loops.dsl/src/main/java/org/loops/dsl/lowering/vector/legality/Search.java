package org.loops.dsl.lowering.vector.legality;

import java.util.Optional;
import org.loops.dsl.ir.Place;

/**
 * What a quantified loop looks for. Vector code only skips the iterations that decide nothing, and
 * the plain loop then goes on. It finds the deciding element itself, and so sets all that it
 * should.
 *
 * @param missing how many more hits it needs, for the quantifier N. It is positive
 * @param declassifies whether the loop's statements declassify a value
 */
public record Search(Optional<Place.Var> missing, boolean declassifies) {}
