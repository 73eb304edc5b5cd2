/** How the GNU assembler spells RV32IM. */
package org.loops.dsl.riscv.emit;
