/**
 * The Cortex-M4: ARMv7E-M in Thumb-2, under the convention AAPCS. A bool is a condition on the
 * flags, any instruction can be made conditional, and one writes the flags only on request.
 */
package org.loops.dsl.arm;
