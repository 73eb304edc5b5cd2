/**
 * Functions as x86-64 instructions in basic blocks. Selection gives them over {@code Value}s, the
 * allocator replaces each value by a register, and emission turns them into text.
 */
package org.loops.dsl.machine;
