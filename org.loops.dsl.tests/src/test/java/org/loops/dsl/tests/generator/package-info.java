/**
 * Differential testing. A {@code Family} makes a program from a seed, a {@code Comparison} compares
 * the interpreter with each way of compiling it, and the {@code Shrinker} cuts down what they
 * disagree on. Programs are text, with one statement on each line and each brace at the end of one.
 */
package org.loops.dsl.tests.generator;
