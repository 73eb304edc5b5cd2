/** How the GNU assembler spells Thumb-2. */
package org.loops.dsl.arm.emit;
