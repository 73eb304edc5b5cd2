/**
 * The typed program that the front end gives and the passes rewrite: structured statements as
 * immutable records. Each pass removes some kinds of node; {@code Verifier} knows which.
 *
 * <p>Names are resolved, params and type aliases are replaced by their meaning, and compound and
 * conditional assignments are spelled out. Conversions are explicit, with Jasmin's one exception: a
 * word may stand where a narrower word is expected, and then gives its low bits.
 *
 * <p>A pass dispatches with a {@link org.loops.dsl.ir.Statement.Visitor}, follows any {@code for}
 * by its {@link org.loops.dsl.ir.IterationSpace}, and asks {@link org.loops.dsl.ir.Effects} what a
 * statement reads and writes.
 */
package org.loops.dsl.ir;
