/** How the GNU assembler spells x86-64, in both dialects, and how C calls it. */
package org.loops.dsl.x86.emit;
