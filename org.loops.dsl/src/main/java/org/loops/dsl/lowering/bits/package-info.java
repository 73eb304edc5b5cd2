/**
 * Lowers bit patterns to loads, shifts, masks and stores. {@code BitMatches} takes a match, and
 * {@code BitBuilds} a construction.
 *
 * <p>A pattern is a stream of bits in some {@code BitStorage}. Each segment is cut into {@code
 * BitField}s of at most 64 bits, and the stream into {@code BitWindow}s of one register each. A
 * piece is the part of a field in one window, and {@code BitSteps} moves it.
 */
package org.loops.dsl.lowering.bits;
