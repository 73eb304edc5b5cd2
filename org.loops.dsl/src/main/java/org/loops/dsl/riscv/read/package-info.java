/** Reads the instructions of RV32IM for the validator, which trusts it. */
package org.loops.dsl.riscv.read;
