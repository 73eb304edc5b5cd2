/**
 * The terms in which a processor describes itself: instructions as rows with ports and forms, banks
 * of registers, flags and conditions. A {@code Target} gives the rows and the registers of one
 * processor, so that no pass outside its own packages has to name it.
 */
package org.loops.dsl.arch;
