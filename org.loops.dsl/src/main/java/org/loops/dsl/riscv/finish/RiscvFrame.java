package org.loops.dsl.riscv.finish;

import static org.loops.dsl.riscv.finish.RiscvFrames.SP;
import static org.loops.dsl.riscv.finish.RiscvFrames.T0;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;
import org.loops.dsl.riscv.isa.Ilp32;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvRegister;
import org.loops.dsl.riscv.isa.RiscvRows;

/**
 * The frame of a function. From the top down it holds the saved registers, padding, the caller's
 * stack pointer if the frame is realigned, and the variables. A frame that twelve bits cannot span
 * is entered in two steps, and the return address, once saved, lends its register to the second.
 */
final class RiscvFrame implements StackFrame {
  private static final int WORD_BYTES = 4;
  private static final Operand RA = RiscvRegister.RA.operand();

  private final Footprint footprint;
  private final List<Register> saved = new ArrayList<>();
  private final boolean realigns;
  private final int stackPointerAt;

  /** How far the stack pointer moves before the registers are saved, and afterwards. */
  private final int first;

  private final int second;

  RiscvFrame(MachineFunction function, Footprint footprint) {
    Abi convention = Ilp32.CONVENTION;
    boolean isExported = function.source().isExported();
    this.footprint = footprint;
    realigns = isExported && footprint.alignment() > convention.stackAlignment();
    stackPointerAt = StackFrame.roundUp(function.frame().size(), WORD_BYTES);
    if (isExported) {
      convention.calleeSaved().stream().filter(footprint.written()::contains).forEach(saved::add);
    }
    int unit = Math.max(convention.stackAlignment(), realigns ? 1 : footprint.alignment());
    boolean isFar =
        !Riscv.TARGET.isImmediate(stackPointerAt + WORD_BYTES * (saved.size() + 1L) + unit);
    if (isFar || function.instructions().stream().anyMatch(MachineInstruction::isCall)) {
      saved.add(0, RiscvRegister.RA);
    }
    int above = WORD_BYTES * saved.size();
    if (isFar || realigns) {
      first = StackFrame.roundUp(above, unit);
      second = StackFrame.roundUp(stackPointerAt + (realigns ? WORD_BYTES : 0), unit);
    } else {
      first = StackFrame.roundUp(above + stackPointerAt, unit);
      second = 0;
    }
  }

  @Override
  public Footprint footprint() {
    return footprint;
  }

  @Override
  public long depth() {
    int slack = realigns ? footprint.alignment() - Ilp32.CONVENTION.stackAlignment() : 0;
    return distance() + slack + footprint.calleeDepth();
  }

  @Override
  public long distance() {
    return (long) first + second;
  }

  @Override
  public int rounding() {
    return realigns ? footprint.alignment() : 1;
  }

  @Override
  public void prologue(CodeRewriter out) {
    RiscvFrames.grow(out, first, RA);
    for (Register register : saved) {
      out.emit(RiscvRows.store(Integer.SIZE), slot(register), new Operand.Physical(register));
      out.unwind(new UnwindRule.Saved(register, slot(register).displacement()));
    }
    if (!realigns) {
      RiscvFrames.grow(out, second, RA);
      return;
    }
    out.emit(RiscvRows.MV, T0, SP);
    out.unwind(new UnwindRule.Rebased(RiscvRegister.T0));
    RiscvFrames.add(out, SP, SP, -second, RA);
    out.emit(RiscvRows.ANDI, SP, SP, new Operand.Immediate(-footprint.alignment()));
    out.emit(RiscvRows.store(Integer.SIZE), stackPointerSlot(out), T0);
    out.unwind(new UnwindRule.FrameInSlot(stackPointerAt, first));
  }

  @Override
  public void epilogue(CodeRewriter out) {
    if (realigns) {
      out.emit(RiscvRows.load(Integer.SIZE, true), SP, stackPointerSlot(out));
      out.unwind(new UnwindRule.FrameAt(RiscvRegister.SP, first));
    } else {
      RiscvFrames.grow(out, -second, RA);
    }
    for (Register register : saved) {
      out.emit(RiscvRows.load(Integer.SIZE, true), new Operand.Physical(register), slot(register));
      out.unwind(new UnwindRule.Restored(register));
    }
    RiscvFrames.grow(out, -first, RA);
  }

  private Operand.Memory slot(Register register) {
    return Operand.Memory.at(SP, first - WORD_BYTES * (saved.indexOf(register) + 1));
  }

  private Operand.Memory stackPointerSlot(CodeRewriter out) {
    if (Riscv.TARGET.isImmediate(stackPointerAt)) {
      return Operand.Memory.at(SP, stackPointerAt);
    }
    RiscvFrames.add(out, RA, SP, stackPointerAt, RA);
    return Operand.Memory.at(RA, 0);
  }
}
