/** What jasminc compiles for RV32IM. */
package org.loops.dsl.riscv.plain;
