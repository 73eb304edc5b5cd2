/** Dataflow over structured IR, typed or lowered, with its exits. */
package org.loops.dsl.flow;
