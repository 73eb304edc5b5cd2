/** The patterns of RV32IM: words in {@code RiscvWords}, and bools in {@code RiscvBools}. */
package org.loops.dsl.riscv.select;
