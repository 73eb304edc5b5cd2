/** {@code LoweredBlock} collects the statements that a loop or a bit pattern is lowered to. */
package org.loops.dsl.lowering.block;
