/**
 * ARMv7E-M as a {@code Target}. An {@code ArmOperation} has a row for each {@code Variant}: with
 * {@code S}, under a condition, and with a shifted last operand. {@code Transfer} has the rows that
 * move several words, and {@code ArmRows} those that jump.
 *
 * <p>Each line of assembly is one row, and can be read without its neighbours:
 *
 * <ul>
 *   <li>A conditional row brings its own IT block: {@code it eq; addeq r0, r0, r1}. Behind the
 *       inputs of the operation it takes the condition, and then the old value of each result.
 *   <li>The count of a shifted operand is the last input of the operation. A rotation of 0 in an
 *       extension is not written.
 *   <li>The assembler picks the width of an encoding, and {@code movw}, {@code addw} and {@code
 *       subw} for a constant that needs them. No row relies on it to invert or negate a constant.
 *   <li>{@code ADR} is {@code movw r0, #:lower16:(L+4 - . - 12); movt r0, #:upper16:(L+4 - . - 8);
 *       add r0, pc}, which reaches any distance and needs no relocation at load time.
 *   <li>A transfer has one memory operand for each word. Those of {@code push} lie below the stack
 *       pointer as it was before.
 * </ul>
 */
package org.loops.dsl.arm.isa;
