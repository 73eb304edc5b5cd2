package org.loops.dsl.x86.finish;

import java.util.Map;
import java.util.function.BiFunction;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;

/** Machine code, with the stack frame that each of its functions has. */
public final class FramedProgram {
  private final MachineProgram code;
  private final Map<String, StackFrame> frames;

  FramedProgram(MachineProgram code, Map<String, StackFrame> frames) {
    this.code = code;
    this.frames = frames;
  }

  public MachineProgram code() {
    return code;
  }

  StackFrame frameOf(MachineFunction function) {
    return frames.get(function.name());
  }

  FramedProgram map(BiFunction<MachineFunction, StackFrame, MachineFunction> change) {
    return new FramedProgram(
        code.map(function -> change.apply(function, frameOf(function))), frames);
  }
}
