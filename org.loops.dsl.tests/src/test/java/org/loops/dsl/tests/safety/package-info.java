/**
 * Tests of the safety check: each domain against concrete values, and the whole against the
 * interpreter on generated programs.
 */
package org.loops.dsl.tests.safety;
