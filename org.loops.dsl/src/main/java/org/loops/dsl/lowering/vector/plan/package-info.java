/**
 * Chooses how long a loop's blocks are, and how often they are unrolled. {@code VectorPlanner} asks
 * the target's {@code VectorUnit} what each candidate costs, and gives a {@code VectorPlan}. {@code
 * ReadAhead} confines speculative loads.
 */
package org.loops.dsl.lowering.vector.plan;
