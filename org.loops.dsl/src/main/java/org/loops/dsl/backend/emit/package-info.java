/**
 * Takes finished machine code and prints it as an assembly file, with the target's {@code
 * AssemblySyntax} for each instruction. Also describes the export functions to their callers, as a
 * C header and as JSON.
 */
package org.loops.dsl.backend.emit;
