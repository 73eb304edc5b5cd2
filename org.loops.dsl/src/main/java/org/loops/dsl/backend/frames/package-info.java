/**
 * Takes allocated code and gives each function its stack frame. {@code FrameLayout} sizes the
 * frames, callees first. {@code FramedProgram} then says where prologues, probes and clearing go,
 * and the target's {@code FrameCode} and {@code StackFrame} write them.
 */
package org.loops.dsl.backend.frames;
