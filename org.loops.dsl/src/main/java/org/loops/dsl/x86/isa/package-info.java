/**
 * x86-64 as data: registers, flags, conditions, calling conventions, and one row per instruction
 * with its operands, forms, spelling and meaning. Typing, selection, allocation, printing and the
 * interpreter all read this one table.
 */
package org.loops.dsl.x86.isa;
