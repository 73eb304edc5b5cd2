package org.loops.dsl.x86.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.x86.isa.CallingConvention;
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
  private static final Argument RSP = Argument.whole(X86Register.RSP);
  private static final int VECTOR_BYTES = 16;

  private final Footprint footprint;
  private final List<Register> pushed;
  private final List<Register> savedVectors;
  private final int vectorsAt;
  private final int stackPointerAt;
  private final Optional<Register> stackPointerKeeper;
  private final int bytes;

  ExportFrame(MachineFunction function, Footprint footprint, CallingConvention convention) {
    this.footprint = footprint;
    pushed = saved(convention, Bank.GENERAL);
    savedVectors = saved(convention, Bank.VECTOR);
    vectorsAt = StackFrame.roundUp(function.frame().size(), 8);
    stackPointerAt = vectorsAt + VECTOR_BYTES * savedVectors.size();
    stackPointerKeeper =
        Footprint.callerSaved(convention).stream()
            .filter(register -> !footprint.mentioned().contains(register))
            .findFirst();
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
  public void prologue(AssemblyBuilder out) {
    for (Register register : pushed) {
      out.sized("push", 64, Argument.whole(register));
      out.unwind("adjust_cfa_offset 8");
      out.unwind("rel_offset " + out.syntax().register(register, 64) + ", 0");
    }
    if (realigns()) {
      realign(out);
    } else {
      StackFrame.grow(out, bytes);
    }
    for (int index = 0; index < savedVectors.size(); index++) {
      out.instruction(
          "vmovdqu", vectorSlot(index), new Argument.Named(savedVectors.get(index), 128));
    }
  }

  @Override
  public void epilogue(AssemblyBuilder out) {
    for (int index = 0; index < savedVectors.size(); index++) {
      out.instruction(
          "vmovdqu", new Argument.Named(savedVectors.get(index), 128), vectorSlot(index));
    }
    if (footprint.written().stream().anyMatch(register -> register.bank() == Bank.MMX)) {
      // The MMX registers are the x87 stack, which the caller's `long double` needs empty.
      out.instruction("emms");
    }
    if (realigns()) {
      out.sized(
          "mov",
          64,
          RSP,
          stackPointerKeeper.map(Argument::whole).orElse(Argument.onStack(stackPointerAt, 64)));
      out.unwind("def_cfa " + out.syntax().register(X86Register.RSP, 64) + ", " + bytesAbove());
    } else {
      StackFrame.grow(out, -bytes);
    }
    for (int index = pushed.size() - 1; index >= 0; index--) {
      out.sized("pop", 64, Argument.whole(pushed.get(index)));
      out.unwind("adjust_cfa_offset -8");
      out.unwind("restore " + out.syntax().register(pushed.get(index), 64));
    }
  }

  /** No convention passes an argument in RAX, so it can always carry RSP to its slot. */
  private void realign(AssemblyBuilder out) {
    Register keeper = stackPointerKeeper.orElse(X86Register.RAX);
    out.sized("mov", 64, Argument.whole(keeper), RSP);
    out.unwind("def_cfa_register " + out.syntax().register(keeper, 64));
    if (bytes > 0) {
      out.sized("sub", 64, RSP, new Argument.Constant(bytes));
    }
    out.sized("and", 64, RSP, new Argument.Constant(-footprint.alignment()));
    if (stackPointerKeeper.isEmpty()) {
      out.sized("mov", 64, Argument.onStack(stackPointerAt, 64), Argument.whole(keeper));
      unwindThroughSlot(out, 0);
    }
  }

  /**
   * Moves RSP within the body, as {@link StackFrame#grow} does, to {@code below} its usual place.
   */
  void displace(AssemblyBuilder out, int by, int below) {
    if (!realigns()) {
      StackFrame.grow(out, by);
      return;
    }
    out.sized(by > 0 ? "sub" : "add", 64, RSP, new Argument.Constant(Math.abs(by)));
    unwindThroughSlot(out, below);
  }

  /**
   * The DWARF rule "the frame starts at {@code [rsp + slot] + bytesAbove}", which has no directive.
   */
  private void unwindThroughSlot(AssemblyBuilder out, int below) {
    int slot = stackPointerAt + below;
    StringBuilder rule = new StringBuilder("escape 0x0f, 9, 0x77");
    for (int shift = 0; shift < 28; shift += 7) {
      rule.append(", ").append(((slot >> shift) & 0x7f) | 0x80);
    }
    out.unwind(rule + ", " + (slot >> 28) + ", 0x06, 0x23, " + bytesAbove());
  }

  private boolean realigns() {
    return footprint.alignment() > Footprint.ABI_ALIGNMENT;
  }

  private int bytesAbove() {
    return Footprint.RETURN_ADDRESS_BYTES + 8 * pushed.size();
  }

  private Argument vectorSlot(int index) {
    return Argument.onStack(vectorsAt + VECTOR_BYTES * index, 128);
  }

  private List<Register> saved(CallingConvention convention, Bank bank) {
    return convention.calleeSaved().stream()
        .filter(register -> register.bank() == bank && footprint.written().contains(register))
        .toList();
  }
}
