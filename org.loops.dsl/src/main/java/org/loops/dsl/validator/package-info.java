/** Proves that the assembly of one compilation does what its source says. */
package org.loops.dsl.validator;
