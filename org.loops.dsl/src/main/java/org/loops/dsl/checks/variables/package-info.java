/**
 * Reports the variables that have no value where one is needed. It reads the inlined program once
 * dead code is gone, since an unknown value that nothing needs is no mistake. It rewrites nothing.
 */
package org.loops.dsl.checks.variables;
