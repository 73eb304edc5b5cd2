/**
 * Runs one program on symbols. A program is given as {@code Point}s that run {@code Path}s, and
 * nothing here knows whether it is a tree or assembly. A {@code Frontier} holds the paths that are
 * under way, and merges those that meet. What a {@code Side} assumes, must not trap on, and reads
 * or writes is gathered in {@code Obligations}.
 */
package org.loops.dsl.validator.execution;
