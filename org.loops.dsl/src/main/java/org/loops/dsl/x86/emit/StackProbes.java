package org.loops.dsl.x86.emit;

import java.util.function.Supplier;
import org.loops.dsl.arch.Register;
import org.loops.dsl.x86.isa.X86Register;

/**
 * Touches, from the top down, each page of the stack that an export function and its callees may
 * use, so that no frame can reach past a guard page without hitting it.
 *
 * <p>This is done once, on entry, and not frame by frame: the whole depth is known, since nothing
 * recurses, and a local function may have neither a register nor the flags to spare for a loop.
 */
final class StackProbes {
  private static final int PAGE_BYTES = 4096;
  private static final int MOST_UNROLLED = 4;
  private static final Argument RSP = Argument.whole(X86Register.RSP);

  /** No convention passes an argument in it. */
  private static final Register LAST_PROBE = X86Register.RAX;

  private StackProbes() {}

  /**
   * Stands before the prologue, and leaves RSP as it was. The call has touched the top, and what
   * lies within a page below the last probe cannot be beyond the guard.
   */
  static void write(AssemblyBuilder out, long depth, Supplier<String> loopLabel) {
    int pages = Math.toIntExact((depth - 1) / PAGE_BYTES);
    if (pages > MOST_UNROLLED) {
      loop(out, pages * PAGE_BYTES, loopLabel.get());
      return;
    }
    for (int page = 0; page < pages; page++) {
      StackFrame.grow(out, PAGE_BYTES);
      touch(out);
    }
    StackFrame.grow(out, -pages * PAGE_BYTES);
  }

  private static void loop(AssemblyBuilder out, int bytes, String label) {
    Argument last = Argument.whole(LAST_PROBE);
    out.sized("lea", 64, last, Argument.onStack(-bytes, 0));
    unwindFrom(out, LAST_PROBE, bytes);
    out.label(label);
    out.sized("sub", 64, RSP, new Argument.Constant(PAGE_BYTES));
    touch(out);
    out.sized("cmp", 64, RSP, last);
    out.transfer("jne", label);
    // Not an addition to RSP, which would be wrong after a mispredicted exit.
    out.sized("lea", 64, RSP, Argument.at(LAST_PROBE, bytes, 0));
    unwindFrom(out, X86Register.RSP, 0);
  }

  /** RSP goes along, since a system may take an access far below it for a stray one. */
  private static void touch(AssemblyBuilder out) {
    out.sized("mov", 32, Argument.onStack(0, 32), new Argument.Constant(0));
  }

  private static void unwindFrom(AssemblyBuilder out, Register base, int belowReturnAddress) {
    int offset = belowReturnAddress + Footprint.RETURN_ADDRESS_BYTES;
    out.unwind("def_cfa " + out.syntax().register(base, 64) + ", " + offset);
  }
}
