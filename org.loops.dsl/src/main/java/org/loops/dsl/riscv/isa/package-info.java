/** RV32IM as a {@code Target}: its registers, its convention, and one row for each instruction. */
package org.loops.dsl.riscv.isa;
