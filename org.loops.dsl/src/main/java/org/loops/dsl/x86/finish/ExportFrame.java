package org.loops.dsl.x86.finish;

import static org.loops.dsl.x86.finish.X86Frames.RETURN_ADDRESS_BYTES;
import static org.loops.dsl.x86.finish.X86Frames.RSP;
import static org.loops.dsl.x86.finish.X86Frames.moveStackPointer;
import static org.loops.dsl.x86.finish.X86Frames.onStack;
import static org.loops.dsl.x86.isa.InstructionSet.get;

import com.google.common.collect.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Type;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86Register;

/**
 * The frame of an export function. From the return address down it holds the callee-saved general
 * registers that are written, padding, the caller's RSP if no register can keep it, the
 * callee-saved vector registers that are written, and the function's variables.
 *
 * <p>C aligns the stack to 16 bytes. Only a frame that needs 32 rounds RSP down, and must remember
 * where it was.
 */
final class ExportFrame implements StackFrame {

  private static final int VECTOR_BYTES = 16;

  private final X86Frames code;
  private final Footprint footprint;
  private final List<Register> pushed;
  private final List<Register> savedVectors;
  private final int vectorsAt;
  private final int stackPointerAt;
  private final Optional<Register> stackPointerKeeper;
  private final int bytes;
  private final boolean clearsHighHalves;

  ExportFrame(MachineFunction function, Footprint footprint, X86Frames code) {
    this.code = code;
    this.footprint = footprint;
    clearsHighHalves =
        function.source().site().has(KnownAnnotation.VECTOR)
            && footprint.writes(Bank.VECTOR)
            && function.source().results().stream()
                .noneMatch(result -> Type.isVector(result.type()));
    pushed = saved(Bank.GENERAL);
    savedVectors = saved(Bank.VECTOR);
    vectorsAt = StackFrame.roundUp(function.frame().size(), 8);
    stackPointerAt = vectorsAt + VECTOR_BYTES * savedVectors.size();
    stackPointerKeeper = realigns() ? unusedRegister(function) : Optional.empty();
    if (realigns()) {
      bytes = stackPointerAt + (stackPointerKeeper.isPresent() ? 0 : 8);
    } else {
      bytes =
          StackFrame.roundUp(stackPointerAt + bytesAbove(), footprint.alignment()) - bytesAbove();
    }
  }

  @Override
  public Footprint footprint() {
    return footprint;
  }

  @Override
  public long depth() {
    int slack = realigns() ? footprint.alignment() - 8 : 0;
    return 8L * pushed.size() + bytes + slack + footprint.calleeDepth();
  }

  @Override
  public long distance() {
    return (long) bytesAbove() + bytes;
  }

  @Override
  public int rounding() {
    return realigns() ? footprint.alignment() : 1;
  }

  @Override
  public void prologue(CodeRewriter out) {
    for (Register register : pushed) {
      out.effect(InternalRows.PUSH, new Operand.Physical(register));
      out.unwind(new UnwindRule.Grown(8));
      out.unwind(new UnwindRule.Saved(register, 0));
    }
    if (realigns()) {
      realign(out);
    } else {
      code.grow(out, bytes);
    }
    for (int index = 0; index < savedVectors.size(); index++) {
      out.emit(
          get("VMOVDQU_128"), vectorSlot(index), new Operand.Physical(savedVectors.get(index)));
    }
  }

  @Override
  public void epilogue(CodeRewriter out) {
    for (int index = 0; index < savedVectors.size(); index++) {
      out.emit(
          get("VMOVDQU_128"), new Operand.Physical(savedVectors.get(index)), vectorSlot(index));
    }
    if (clearsHighHalves) {
      // While they hold anything, the SSE instructions of the caller are slow.
      out.effect(InternalRows.VZEROUPPER);
    }
    if (footprint.writes(Bank.MMX)) {
      // The MMX registers are the x87 stack, which the caller's `long double` needs empty.
      out.effect(InternalRows.EMMS);
    }
    if (realigns()) {
      Optional<Operand> keeper = stackPointerKeeper.map(Operand.Physical::new);
      out.emit(get("MOV_64"), RSP, keeper.orElse(onStack(stackPointerAt)));
      out.unwind(new UnwindRule.FrameAt(X86Register.RSP, bytesAbove()));
    } else {
      code.grow(out, -bytes);
    }
    for (Register register : Lists.reverse(pushed)) {
      out.emit(InternalRows.POP, new Operand.Physical(register));
      out.unwind(new UnwindRule.Grown(-8));
      out.unwind(new UnwindRule.Restored(register));
    }
  }

  /** No convention passes an argument in RAX, so it can always carry RSP to its slot. */
  private void realign(CodeRewriter out) {
    Register keeper = stackPointerKeeper.orElse(X86Register.RAX);
    out.emit(get("MOV_64"), new Operand.Physical(keeper), RSP);
    out.unwind(new UnwindRule.Rebased(keeper));
    moveStackPointer(out, bytes);
    out.emit(get("AND_64"), RSP, RSP, new Operand.Immediate(-footprint.alignment()));
    if (stackPointerKeeper.isEmpty()) {
      out.emit(get("MOV_64"), onStack(stackPointerAt), new Operand.Physical(keeper));
      out.unwind(new UnwindRule.FrameInSlot(stackPointerAt, bytesAbove()));
    }
  }

  /** Only a call of C needs this, and no register can keep RSP across one. */
  @Override
  public void displace(CodeRewriter out, int by, int below) {
    if (realigns()) {
      moveStackPointer(out, by);
      out.unwind(new UnwindRule.FrameInSlot(stackPointerAt + below, bytesAbove()));
    } else {
      code.grow(out, by);
    }
  }

  /** One that need not be saved, and that carries no parameter and no result. */
  private Optional<Register> unusedRegister(MachineFunction function) {
    Set<Register> free = new LinkedHashSet<>(code.ofC().written());
    free.removeAll(footprint.written());
    for (MachineInstruction instruction : function.instructions()) {
      instruction.effects().registersRead().forEach(free::remove);
      Operand.registers(instruction.outputs()).forEach(free::remove);
    }
    return free.stream().findFirst();
  }

  private boolean realigns() {
    return footprint.alignment() > code.convention().stackAlignment();
  }

  private int bytesAbove() {
    return RETURN_ADDRESS_BYTES + 8 * pushed.size();
  }

  private Operand vectorSlot(int index) {
    return onStack(vectorsAt + VECTOR_BYTES * index);
  }

  private List<Register> saved(Bank bank) {
    return code.convention().calleeSaved().stream()
        .filter(register -> register.bank() == bank && footprint.written().contains(register))
        .toList();
  }
}
