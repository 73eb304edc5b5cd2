package org.loops.dsl.arm.finish;

import static org.loops.dsl.arm.finish.ArmFrames.LR;
import static org.loops.dsl.arm.finish.ArmFrames.MOV;
import static org.loops.dsl.arm.finish.ArmFrames.R12;
import static org.loops.dsl.arm.finish.ArmFrames.SP;
import static org.loops.dsl.arm.isa.Transfer.WORD_BYTES;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arm.isa.Aapcs;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.ArmRegister;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.backend.frames.Footprint;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.UnwindRule;

/**
 * The frame of a function. From the top down it holds the pushed registers, padding, the caller's
 * stack pointer if the frame is realigned, and the variables. The return address is pushed if the
 * function calls or has another use for its register, and wherever that saves the {@code bx}.
 */
final class ArmFrame implements StackFrame {
  private final FrameCode code;
  private final Footprint footprint;
  private final Site site;
  private final List<Register> saved = new ArrayList<>();
  private final boolean realigns;
  private final int stackPointerAt;

  /** How far the stack pointer moves in the push, and afterwards. */
  private final int pushed;

  private final int own;

  ArmFrame(FrameCode code, MachineFunction function, Footprint footprint) {
    this.code = code;
    this.footprint = footprint;
    site = function.source().site();
    boolean isExported = function.source().isExported();
    realigns = isExported && footprint.alignment() > Aapcs.CONVENTION.stackAlignment();
    stackPointerAt = StackFrame.roundUp(function.frame().size(), WORD_BYTES);
    if (isExported) {
      Aapcs.CONVENTION.calleeSaved().stream()
          .filter(footprint.written()::contains)
          .forEach(saved::add);
    }
    if (realigns
        || !saved.isEmpty()
        || footprint.written().contains(ArmRegister.LR)
        || function.instructions().stream().anyMatch(MachineInstruction::isCall)) {
      saved.add(ArmRegister.LR);
    }
    pushed = WORD_BYTES * saved.size();
    own =
        realigns
            ? stackPointerAt + WORD_BYTES
            : StackFrame.roundUp(pushed + stackPointerAt, footprint.alignment()) - pushed;
  }

  @Override
  public Footprint footprint() {
    return footprint;
  }

  @Override
  public long depth() {
    return distance()
        + (realigns ? footprint.alignment() - WORD_BYTES : 0)
        + footprint.calleeDepth();
  }

  @Override
  public long distance() {
    return (long) pushed + own;
  }

  @Override
  public int rounding() {
    return realigns ? footprint.alignment() : 1;
  }

  @Override
  public void prologue(CodeRewriter out) {
    if (pushed > 0) {
      out.keep(Transfer.PUSH.of(operands(), SP, -pushed, site));
      out.unwind(new UnwindRule.Grown(pushed));
      saved.forEach(
          each -> out.unwind(new UnwindRule.Saved(each, WORD_BYTES * saved.indexOf(each))));
    }
    if (!realigns) {
      code.grow(out, own);
      return;
    }
    out.emit(MOV, R12, SP);
    out.unwind(new UnwindRule.Rebased(ArmRegister.R12));
    ArmFrames.pointTo(out, LR, -own);
    out.emit(ArmOperation.BIC.row(), LR, LR, new Operand.Immediate(footprint.alignment() - 1));
    out.emit(MOV, SP, LR);
    out.emit(ArmOperation.STR.row(), stackPointerSlot(out), R12);
    out.unwind(new UnwindRule.FrameInSlot(stackPointerAt, pushed));
  }

  @Override
  public void epilogue(CodeRewriter out) {
    if (realigns) {
      // A load of the stack pointer itself can go wrong if it is interrupted: erratum 752770.
      out.emit(ArmOperation.LDR.row(), R12, stackPointerSlot(out));
      out.emit(MOV, SP, R12);
      out.unwind(new UnwindRule.FrameAt(ArmRegister.SP, pushed));
    } else {
      code.grow(out, -own);
    }
    if (pushed > 0) {
      out.keep(Transfer.POP.of(operands(), SP, 0, site));
      out.unwind(new UnwindRule.Grown(-pushed));
      saved.forEach(each -> out.unwind(new UnwindRule.Restored(each)));
    }
  }

  private List<Operand> operands() {
    return saved.stream().<Operand>map(Operand.Physical::new).toList();
  }

  private Operand.Memory stackPointerSlot(CodeRewriter out) {
    if (stackPointerAt <= ArmFrames.MOST_DISPLACEMENT) {
      return Operand.Memory.at(SP, stackPointerAt);
    }
    ArmFrames.pointTo(out, LR, stackPointerAt);
    return Operand.Memory.at(LR, 0);
  }
}
