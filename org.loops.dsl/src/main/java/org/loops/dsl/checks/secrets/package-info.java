/**
 * The constant-time checker. It reads a program, changes nothing, and reports each way in which a
 * secret can reach a branch, an address or an instruction whose time depends on its data.
 *
 * <p>Each function is analysed once, after those that it calls. {@code LevelFlow} gives each
 * variable a {@code Level} at each point: the set of secrets and of the function's parameters that
 * it depends on, each with the trail that led there. Whatever must be public becomes an inequality
 * in {@code Inequalities}. Solving those gives the function's errors and its {@code
 * SecurityContract}, which is all that a caller sees. Against Spectre v1, a level also has the
 * dependences that hold only under misspeculation, and {@code MsfCheck} follows the msfs that
 * {@code #protect} relies on. {@code HazardFlow} finds where a mispredicted path gets to foreign
 * bytes through a slice or after an {@code ArrayInit}, and a callee that is handed such an array is
 * analysed again.
 *
 * <p>The rules are those of the type systems in Jasmin's manual, and of "Typing High-Speed
 * Cryptography against Spectre v1" as that manual and jasmin-ct's verdicts show them. They are
 * stricter where that tool accepts a leak.
 */
package org.loops.dsl.checks.secrets;
