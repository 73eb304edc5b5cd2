/**
 * Takes a laid-out program and gives x86-64 instructions over virtual registers, in blocks. It
 * works a statement at a time and in source order. A bool has no register: it is a condition on the
 * flags, and stays valid until an instruction writes one of them.
 */
package org.loops.dsl.x86.select;
