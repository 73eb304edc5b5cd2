/**
 * Takes allocated machine code and gives the text of an assembly file, with the prologues and
 * epilogues that the machine code leaves out. Also describes the export functions to their callers,
 * as a C header and as JSON.
 */
package org.loops.dsl.x86.emit;
