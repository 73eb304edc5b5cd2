/**
 * Takes finished machine code and prints it as an assembly file, one line for each instruction.
 * Also describes the export functions to their callers, as a C header and as JSON.
 */
package org.loops.dsl.x86.emit;
