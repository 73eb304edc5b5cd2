/**
 * RISC-V, as RV32IM under the convention ilp32. It has no flags: a branch compares two registers, a
 * bool is a word, and a choice is made with a mask.
 */
package org.loops.dsl.riscv;
