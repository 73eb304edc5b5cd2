/**
 * The constant-time checker. It reads a program, changes nothing, and reports each way in which a
 * secret can reach a branch, an address or an instruction whose time depends on its data.
 *
 * <p>{@code SecretsCheck} analyses each function once, after those that it calls. {@code LevelFlow}
 * gives each variable a level at each point, by {@code StatementRules} and {@code ControlRules}.
 * Whatever must be public goes into {@code Inequalities}. Solving those gives the function's errors
 * and its {@code SecurityContract}, which is all that a caller sees. Against Spectre v1, a level
 * also has the dependences that hold only under misspeculation, {@code checks.msf} checks the msfs
 * that {@code #protect} relies on, and a callee that is handed a hazard is analysed again.
 *
 * <p>The rules are those of the type systems in Jasmin's manual, and of "Typing High-Speed
 * Cryptography against Spectre v1" as that manual and jasmin-ct's verdicts show them. They are
 * stricter where that tool accepts a leak.
 */
package org.loops.dsl.checks.secrets;
