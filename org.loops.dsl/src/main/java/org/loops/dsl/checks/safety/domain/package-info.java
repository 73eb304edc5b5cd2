/**
 * What the safety checker can know of a program's values. Nothing here reads a statement.
 *
 * <p>A value is a {@link org.loops.dsl.checks.safety.domain.LinearForm} over unknowns, which never
 * change: an assignment only gives a variable another form. So constants, strides and equalities
 * between variables cost nothing. What a path has learnt of the unknowns is in its {@link
 * org.loops.dsl.checks.safety.domain.Facts}, as intervals and a few inequalities. Where paths meet,
 * {@link org.loops.dsl.checks.safety.domain.StateJoin} makes new unknowns for what differs, and
 * {@link org.loops.dsl.checks.safety.domain.LoopInvariant} does so for all iterations of a loop.
 * {@link org.loops.dsl.checks.safety.domain.TermValues} gives the value of an instruction or an
 * operator from its term.
 */
package org.loops.dsl.checks.safety.domain;
