/**
 * Rewrites that let levels survive the steps of the compiler that run before a check. {@code
 * Declassifications} is for automatic spills, and {@code BeforeExpansion} for inlining. Their
 * results are only checked, and never compiled.
 */
package org.loops.dsl.checks.secrets.preparation;
