package org.loops.dsl.backend.frames;

import java.util.Map;
import java.util.function.BiFunction;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;

/** Machine code, with the stack frame of each function by its name. */
public record FramedProgram(MachineProgram code, Map<String, StackFrame> frames, FrameCode target) {
  FramedProgram map(BiFunction<MachineFunction, StackFrame, MachineFunction> change) {
    return new FramedProgram(
        code.map(function -> change.apply(function, frames.get(function.name()))), frames, target);
  }
}
