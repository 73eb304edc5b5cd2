/** Questions about the tree that several passes ask, and the {@code Verifier} of each stage. */
package org.loops.dsl.ir.analysis;
