/**
 * What the checker knows at one point of a function. A {@code Level} is what a value depends on,
 * with the {@code Trail} by which each dependence came. A {@code SecurityType} has one level for a
 * value and one for its address. {@code LevelState} has a type for each variable, also for the
 * {@code HiddenVariables} that the source does not name.
 */
package org.loops.dsl.checks.secrets.levels;
