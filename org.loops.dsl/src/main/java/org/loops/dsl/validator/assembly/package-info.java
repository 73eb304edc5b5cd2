/**
 * Proves the assembly text against the laid-out tree. It knows instructions only as rows of the
 * table. {@code AssemblyLeg} proves each function after its callees, and keeps its {@code
 * Contract}. {@code AssemblyProgram} follows the {@code Blocks} of the text, {@code Execution} runs
 * one instruction, {@code Linkage} crosses between functions, and {@code Stack} and {@code
 * ReadOnlyData} have the memory that the source knows nothing of. {@code LoopNest} and {@code
 * LiveRegisters} only guess, and are not trusted.
 */
package org.loops.dsl.validator.assembly;
