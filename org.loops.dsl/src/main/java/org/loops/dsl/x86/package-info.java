/** The x86-64 target. {@code X86BackEnd} hands its parts to the shared steps. */
package org.loops.dsl.x86;
