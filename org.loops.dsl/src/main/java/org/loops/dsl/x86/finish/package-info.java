/**
 * What x86-64 does to allocated code: peepholes, short encodings, the code of its frames, and real
 * instructions in the place of pseudo-instructions. Each step gives machine code again, so that the
 * verifier sees every instruction that is added.
 */
package org.loops.dsl.x86.finish;
