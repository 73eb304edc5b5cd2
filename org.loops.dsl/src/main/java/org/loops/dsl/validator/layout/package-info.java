/**
 * Shows that arrays may stand for their addresses. In Jasmin an array is a value, yet the compiled
 * code moves no byte for an assignment, and variables share slots. {@code SharingCheck} proves that
 * no read can tell, given the {@code Homes} of the variables. {@code LayoutLeg} then proves the
 * laid-out tree against the expanded one, read with addresses. All of this is trusted.
 */
package org.loops.dsl.validator.layout;
