/**
 * Finds where a mispredicted path gets to foreign bytes although its index is harmless: through a
 * slice that strays from its array, or in a cell that nothing has written since an {@code
 * ArrayInit}. {@code HazardAnalysis} runs {@code HazardFlow} on a function for each kind of call,
 * and gives its {@code Hazards}. {@code ValueRanges} shows which slices stay inside.
 */
package org.loops.dsl.checks.secrets.hazards;
