/**
 * Dataflow over structured IR, typed or lowered, with its exits. A {@link
 * org.loops.dsl.flow.FlowAnalysis} is a lattice with transfer functions, and {@link
 * org.loops.dsl.flow.Dataflow} finds its fixpoint, forwards or backwards. Which paths lead through
 * each kind of statement is said once, in {@code ControlTrees}, so no analysis walks a block.
 */
package org.loops.dsl.flow;
