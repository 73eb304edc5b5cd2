/**
 * Writes a program as one file that Jasmin's own tools take. It takes the lowered program and the
 * transcript of its source, and gives text.
 *
 * <p>{@code PlainJasmin} runs the steps. The rewrites in this package avoid what jasminc reads
 * differently on any processor. A {@code PlainTarget} splits the statements that its processor has
 * no instruction for, {@code exits} turns exits into structured code, and {@code text} prints.
 */
package org.loops.dsl.plain;
