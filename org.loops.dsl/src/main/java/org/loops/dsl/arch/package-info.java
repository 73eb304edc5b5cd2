/**
 * The terms in which a processor describes itself, so that no pass outside its own packages has to
 * name it. A {@code Target} gives its pointer size, registers, flags and addressing modes, and its
 * instructions as rows with ports, forms and a meaning. {@code Flag}, {@code Condition}, {@code
 * Form.Kind}, {@code Register} and {@code Abi} are interfaces, for which each processor has an
 * enum.
 */
package org.loops.dsl.arch;
