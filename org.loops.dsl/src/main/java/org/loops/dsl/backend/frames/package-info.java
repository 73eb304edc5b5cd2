/**
 * Takes allocated code and gives each function its stack frame. {@code FrameLayout} sizes the
 * frames, callees first. {@code Prologues}, {@code StackProbes} and {@code StackClearing} then say
 * where code is added, and the target's {@code FrameCode} and {@code StackFrame} write it.
 */
package org.loops.dsl.backend.frames;
