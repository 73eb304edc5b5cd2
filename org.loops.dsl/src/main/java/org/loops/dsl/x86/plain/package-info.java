/**
 * What jasminc compiles for x86-64. It finds no scratch register by itself, so a statement must be
 * one instruction, with its operands in the right kinds of place.
 *
 * <p>{@code Legality} looks at the inlined program, and notes the {@code Obstacles} of each
 * statement of the source. {@code Splitting} breaks those statements into {@code X86Steps}. {@code
 * FlagSignals} keeps the state of exits in the flags, and {@code HeldBools} moves the programmer's
 * bools out of its way.
 */
package org.loops.dsl.x86.plain;
