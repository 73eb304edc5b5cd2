/**
 * The values of one iteration. {@code Graph} makes the nodes, {@code Affine} reads them as sums,
 * and {@code ScalarCode} writes them as scalar statements into a {@code CodeBuffer}.
 */
package org.loops.dsl.lowering.vector.graph;
