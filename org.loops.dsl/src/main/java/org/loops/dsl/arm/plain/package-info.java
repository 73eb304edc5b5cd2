/** What jasminc compiles for the Cortex-M4. */
package org.loops.dsl.arm.plain;
