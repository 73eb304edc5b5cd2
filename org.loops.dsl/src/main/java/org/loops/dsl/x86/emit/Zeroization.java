package org.loops.dsl.x86.emit;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.X86Register;

/**
 * How an export function clears, before it returns, all the stack that it and its callees used.
 * Without a strategy it does not. Without a width it stores words as wide as its frame's alignment.
 */
public record Zeroization(Optional<Strategy> strategy, OptionalInt bits) {
  public static final Zeroization NONE = new Zeroization(Optional.empty(), OptionalInt.empty());

  /** Neither convention returns a result in these or asks to keep them. */
  private static final Register COUNTER = X86Register.RCX;

  private static final Register ZERO_VECTOR = X86Register.XMM2;

  /** The shape of the code. */
  public enum Strategy {
    LOOP("loop"),
    /** A loop and then a fence, so that a mispredicted exit cannot leave secrets to the caller. */
    LOOP_SCT("loopSCT"),
    UNROLLED("unrolled");

    private final String spelling;

    Strategy(String spelling) {
      this.spelling = spelling;
    }

    public static Optional<Strategy> named(String name) {
      return Stream.of(values()).filter(each -> each.spelling.equals(name)).findFirst();
    }

    @Override
    public String toString() {
      return spelling;
    }
  }

  /** A function's own annotations come before the command line. */
  Zeroization refinedBy(Annotations annotations) {
    return new Zeroization(
        annotations.text(KnownAnnotation.STACK_ZERO).flatMap(Strategy::named).or(() -> strategy),
        annotations.bits(KnownAnnotation.STACK_ZERO_SIZE).map(OptionalInt::of).orElse(bits));
  }

  /** How many stores are written out one by one for this frame. */
  long unrolledStores(StackFrame frame) {
    int step = width(frame) / 8;
    return strategy.equals(Optional.of(Strategy.UNROLLED)) ? (frame.depth() + step - 1) / step : 0;
  }

  private int width(StackFrame frame) {
    return bits.orElse(8 * frame.footprint().alignment());
  }

  /** Stands after the epilogue, where all of the used stack lies just below RSP. */
  void write(AssemblyBuilder out, StackFrame frame, Supplier<String> loopLabel) {
    if (strategy.isEmpty() || frame.depth() == 0) {
      return;
    }
    int width = width(frame);
    int step = width / 8;
    int bytes = StackFrame.roundUp(Math.toIntExact(frame.depth()), step);
    StackFrame.grow(out, bytes);
    if (width > 64) {
      Argument zero = new Argument.Named(ZERO_VECTOR, 128);
      out.instruction("vpxor", zero, zero, zero);
    }
    if (strategy.get() == Strategy.UNROLLED) {
      for (int offset = bytes - step; offset >= 0; offset -= step) {
        clear(out, Operand.Memory.at(new Operand.Physical(X86Register.RSP), offset), width);
      }
    } else {
      loop(out, bytes, width, loopLabel.get());
    }
    if (strategy.get() == Strategy.LOOP_SCT) {
      out.instruction("lfence");
    }
    StackFrame.grow(out, -bytes);
  }

  private static void loop(AssemblyBuilder out, int bytes, int width, String label) {
    Argument counter = new Argument.Named(COUNTER, 32);
    out.sized("mov", 32, counter, new Argument.Constant(bytes));
    out.label(label);
    out.sized("sub", 32, counter, new Argument.Constant(width / 8));
    clear(
        out,
        new Operand.Memory(
            Optional.of(new Operand.Physical(X86Register.RSP)),
            Optional.of(new Operand.Physical(COUNTER)),
            1,
            0,
            Optional.empty()),
        width);
    out.transfer("jne", label);
  }

  private static void clear(AssemblyBuilder out, Operand.Memory cell, int width) {
    if (width > 64) {
      out.instruction(
          "vmovdqu", new Argument.Access(cell, width), new Argument.Named(ZERO_VECTOR, width));
    } else {
      out.sized("mov", width, new Argument.Access(cell, width), new Argument.Constant(0));
    }
  }
}
