package org.loops.dsl.backend.frames;

import com.google.common.collect.Iterables;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;

/**
 * Machine code with the frame of each function by its name, and the steps that add frames' code.
 */
public record FramedProgram(MachineProgram code, Map<String, StackFrame> frames, FrameCode target) {
  private static final int PAGE_BYTES = 4096;
  private static final int MOST_UNROLLED_PROBES = 4;

  /**
   * Adds the code that enters and leaves each frame, and the room that a call of C must be given.
   */
  public FramedProgram withPrologues() {
    return map(this::framed);
  }

  /**
   * Touches, from the top down, each page of the stack that an export function and its callees may
   * use, so that no frame can reach past a guard page without hitting it. This is done once, on
   * entry: the whole depth is known, since nothing recurses, and a local function may have neither
   * a register nor the flags to spare for a loop.
   */
  public FramedProgram withProbes() {
    return map(this::probed);
  }

  /**
   * Has each export function that asks for it overwrite the stack that it and its callees have
   * used. The code stands between the epilogue and the return, where all of that lies just below
   * the stack pointer.
   */
  public FramedProgram withClearing(Zeroization byDefault) {
    return map((function, frame) -> cleared(function, frame, byDefault));
  }

  /** Has the functions of those names clear the scratch registers, as the last thing they do. */
  public FramedProgram withClearedRegisters(Set<String> names) {
    return map(
        (function, frame) ->
            names.contains(function.name()) ? clearingRegisters(function, frame) : function);
  }

  private FramedProgram map(BiFunction<MachineFunction, StackFrame, MachineFunction> change) {
    return new FramedProgram(
        code.map(function -> change.apply(function, frames.get(function.name()))), frames, target);
  }

  private MachineFunction framed(MachineFunction function, StackFrame frame) {
    int roomForC = Math.toIntExact(target.ofC().calleeDepth());
    boolean returnsLast = Iterables.getLast(function.blocks()).ending() instanceof Block.Leave;
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          Opcode opcode = instruction.opcode();
          if (opcode instanceof Opcode.Enter) {
            out.keep(instruction);
            frame.prologue(out);
          } else if (opcode instanceof Opcode.Return && returnsLast) {
            frame.epilogue(out);
            out.keep(instruction);
          } else if (opcode instanceof Opcode.Return) {
            // The code behind the epilogue needs the unwind rules of the body again.
            out.unwind(new UnwindRule.Remember());
            frame.epilogue(out);
            out.keep(instruction);
            out.unwind(new UnwindRule.Recall());
          } else if (opcode instanceof Opcode.SystemCall && roomForC > 0) {
            frame.displace(out, roomForC, roomForC);
            out.keep(instruction);
            frame.displace(out, -roomForC, 0);
          } else {
            out.keep(instruction);
          }
        });
  }

  /**
   * The call has touched the top, and what lies within a page below the last probe cannot be beyond
   * the guard.
   */
  private MachineFunction probed(MachineFunction function, StackFrame frame) {
    int pages = probedBytes(function, frame) / PAGE_BYTES;
    if (pages == 0) {
      return function;
    }
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          out.keep(instruction);
          if (instruction.opcode() instanceof Opcode.Enter) {
            probe(out, pages);
          }
        });
  }

  /**
   * The stack pointer goes along, since a system may take an access far below it for a stray one.
   */
  private void probe(CodeRewriter out, int pages) {
    if (pages > MOST_UNROLLED_PROBES) {
      target.probeInLoop(out, pages, PAGE_BYTES);
      return;
    }
    for (int page = 0; page < pages; page++) {
      target.grow(out, PAGE_BYTES);
      target.touch(out);
    }
    target.grow(out, -pages * PAGE_BYTES);
  }

  private MachineFunction cleared(
      MachineFunction function, StackFrame frame, Zeroization byDefault) {
    Zeroization how = byDefault.refinedBy(function.source().site().annotations());
    if (!function.source().isExported() || how.strategy().isEmpty() || frame.depth() == 0) {
      return function;
    }
    int width = how.width(frame);
    int bytes = StackFrame.roundUp(Math.toIntExact(frame.depth()), width / 8);
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          if (instruction.opcode() instanceof Opcode.Return) {
            target.grow(out, bytes);
            target.clear(out, bytes, width, how.strategy().get() == Zeroization.Strategy.UNROLLED);
            if (how.strategy().get() == Zeroization.Strategy.LOOP_SCT) {
              out.effect(target.fence().orElseThrow());
            }
            target.grow(out, -bytes);
          }
          out.keep(instruction);
        });
  }

  private MachineFunction clearingRegisters(MachineFunction function, StackFrame frame) {
    return CodeRewriter.rewrite(
        function,
        (instruction, out) -> {
          if (instruction.opcode() instanceof Opcode.Return) {
            target.clearRegisters(out, Operand.registers(instruction.inputs()), frame.footprint());
          }
          out.keep(instruction);
        });
  }

  /** How far below the return address the last probe is. */
  public static int probedBytes(MachineFunction function, StackFrame frame) {
    int pages = Math.toIntExact((frame.depth() - 1) / PAGE_BYTES);
    return function.source().isExported() ? pages * PAGE_BYTES : 0;
  }
}
