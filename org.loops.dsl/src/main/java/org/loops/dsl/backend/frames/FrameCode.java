package org.loops.dsl.backend.frames;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;

/** A target's frames under one convention, and the instructions that probe and clear its stack. */
public interface FrameCode {
  /** What a call pushes: nothing, where the return address is in a register. */
  int returnAddressBytes();

  /** What a call of a C function asks. Its depth is the room that the caller must leave for it. */
  Footprint ofC();

  StackFrame frame(MachineFunction function, Footprint footprint);

  /** Moves the stack pointer down, or up if negative, and tells debuggers. May write the flags. */
  void grow(CodeRewriter out, int bytes);

  /** Stores to the top of the stack. */
  void touch(CodeRewriter out);

  /**
   * Touches so many pages below the stack pointer, and leaves that and the arguments as they were.
   */
  void probeInLoop(CodeRewriter out, int pages, int pageBytes);

  /** Stores zeros of that width in the top of the stack, and keeps the results. */
  void clear(CodeRewriter out, int bytes, int bits, boolean unrolled);

  /** Clears the flags, and each register that the caller does not keep, but for the results. */
  void clearRegisters(CodeRewriter out, List<Register> results, Footprint footprint);

  /** What stops speculation, if anything does. */
  Optional<Instruction> fence();
}
