/** Visitors that ask a pass only for the statements that its stage of the tree can have. */
package org.loops.dsl.ir.visitors;
