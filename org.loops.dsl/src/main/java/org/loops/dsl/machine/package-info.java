/**
 * Functions as instructions in basic blocks. Selection gives them over {@code Value}s, the
 * allocator replaces each value by a register, and finishing leaves only rows of the table, which
 * emission prints. {@code MachineVerifier} checks the code at each of these stages.
 */
package org.loops.dsl.machine;
