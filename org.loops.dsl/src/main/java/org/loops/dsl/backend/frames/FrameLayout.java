package org.loops.dsl.backend.frames;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Clobbers;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;

/**
 * Works out the frame of each function from those of its callees, which come before it. The program
 * ends before the first function that needs more stack, or more stores to clear it, than the
 * limits.
 */
public final class FrameLayout {
  /** Offsets from the stack pointer are signed 32-bit numbers, and rounding needs some room. */
  private static final long MOST_STACK_BYTES = Integer.MAX_VALUE - 1024;

  private static final int MOST_UNROLLED_STORES = 1 << 20;

  private final Target target;
  private final FrameCode code;
  private final Map<String, StackFrame> frames = new HashMap<>();
  private final Zeroization zeroization;
  private final Reporter reporter;
  private long unrolledStores;

  public FrameLayout(Target target, FrameCode code, Zeroization zeroization, Reporter reporter) {
    this.target = target;
    this.code = code;
    this.zeroization = zeroization;
    this.reporter = reporter;
  }

  public FramedProgram run(MachineProgram program) {
    Clobbers clobbers = new Clobbers(target, code.ofC().written());
    List<MachineFunction> fitting = new ArrayList<>();
    for (MachineFunction function : program.functions()) {
      StackFrame frame = code.frame(function, footprint(function, clobbers.add(function)));
      Optional<Diagnostic> excess = excess(function.source(), frame);
      if (excess.isPresent()) {
        reporter.report(excess.get());
        break;
      }
      warnOfIdleWidth(function.source());
      frames.put(function.name(), frame);
      fitting.add(function);
    }
    return new FramedProgram(program.withFunctions(fitting), frames, code);
  }

  private Footprint footprint(MachineFunction function, Set<Register> written) {
    int alignment =
        Math.max(
            target.pointerBits() / 8,
            function.frame().size() == 0 ? 1 : function.frame().alignment());
    long depth = 0;
    for (MachineInstruction instruction : function.instructions()) {
      if (instruction.opcode() instanceof Opcode.Call call) {
        StackFrame callee = frames.get(call.callee());
        alignment = Math.max(alignment, callee.footprint().alignment());
        depth = Math.max(depth, code.returnAddressBytes() + callee.depth());
      } else if (instruction.opcode() instanceof Opcode.SystemCall) {
        alignment = Math.max(alignment, code.ofC().alignment());
        depth = Math.max(depth, code.returnAddressBytes() + code.ofC().calleeDepth());
      }
    }
    return new Footprint(written, alignment, depth);
  }

  /** Only here is it known whether the command line gives a strategy. */
  private void warnOfIdleWidth(Function function) {
    Annotations annotations = function.site().annotations();
    if (function.isExported()
        && annotations.has(KnownAnnotation.STACK_ZERO_SIZE)
        && zeroization.refinedBy(annotations).strategy().isEmpty()) {
      String message =
          "`stackzerosize` does nothing without a strategy, so `%s` does not clear its stack"
              .formatted(function.name());
      String cure = "add `stackzero = loop`, or compile with `-stack-zero loop`";
      reporter.report(function.site().diagnostic(Code.ANNOTATION_IGNORED, message).cure(cure));
    }
  }

  /** The limit that this function goes past, if any. Counts its stores towards the file's. */
  private Optional<Diagnostic> excess(Function function, StackFrame frame) {
    Site site = function.site();
    if (frame.depth() > MOST_STACK_BYTES) {
      String message =
          "`%s` and the functions that it calls need %s bytes of stack; the limit is 2 GiB"
              .formatted(function.name(), frame.depth());
      return Optional.of(site.diagnostic(Code.STACK_TOO_LARGE, message));
    }
    Zeroization clearing = zeroization.refinedBy(site.annotations());
    if (function.isExported()) {
      unrolledStores += clearing.unrolledStores(frame);
    }
    if (function.isExported()
        && clearing.strategy().equals(Optional.of(Zeroization.Strategy.LOOP_SCT))
        && code.fence().isEmpty()) {
      String message =
          "`loopSCT` needs an instruction that stops speculation, which this processor lacks";
      return Optional.of(site.diagnostic(Code.MISSING_FEATURE, message).cure("use `loop`"));
    }
    if (unrolledStores > MOST_UNROLLED_STORES) {
      String message =
          String.format(
              Locale.ROOT,
              "with the %,d bytes of stack of `%s`, unrolled zeroization is past the limit of %,d"
                  + " stores",
              frame.depth(),
              function.name(),
              MOST_UNROLLED_STORES);
      return Optional.of(
          site.diagnostic(Code.LIMIT_EXCEEDED, message)
              .cure("clear the stack with `loop` or `loopSCT`, or in wider words"));
    }
    return Optional.empty();
  }
}
