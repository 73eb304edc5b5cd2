/** The steps of RV32IM after allocation: its frames, and the rows for pseudo-instructions. */
package org.loops.dsl.riscv.finish;
