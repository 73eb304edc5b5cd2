/**
 * Moves register variables to memory and back where the programmer asks for it, since the allocator
 * never spills. {@link org.loops.dsl.spills.AutomaticSpills} works on the functions as they are
 * written, before inlining. {@link org.loops.dsl.spills.ExplicitSpills} and {@link
 * org.loops.dsl.spills.RedundantSpills} follow values across inlined calls, and so come after it.
 */
package org.loops.dsl.spills;
