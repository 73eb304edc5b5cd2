package org.loops.dsl.x86.emit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.x86.isa.CallingConvention;

/**
 * Turns an allocated program into one position-independent assembly file. Functions come callees
 * first, so each frame is laid out from those that it calls.
 */
public final class Emission {
  /** Offsets from RSP are signed 32-bit numbers, and rounding needs some room. */
  private static final long MOST_STACK_BYTES = Integer.MAX_VALUE - 1024;

  private static final int MOST_UNROLLED_STORES = 1 << 20;

  /**
   * What the command line chooses.
   *
   * @param debug whether to add source positions and unwind rules
   * @param alignLoops whether innermost loops start on a 16-byte boundary
   */
  public record Options(
      Syntax syntax,
      Platform platform,
      CallingConvention convention,
      boolean debug,
      boolean alignLoops,
      Zeroization zeroization) {
    public static final Options DEFAULT =
        new Options(
            Syntax.ATT, Platform.LINUX, CallingConvention.SYSTEM_V, false, false, Zeroization.NONE);
  }

  private final Options options;
  private final Reporter reporter;
  private final AssemblyBuilder out;
  private final Labels labels;
  private final Map<String, StackFrame> frames = new HashMap<>();
  private final Set<String> symbols = new HashSet<>();
  private long unrolledStores;

  private Emission(Options options, Reporter reporter) {
    this.options = options;
    this.reporter = reporter;
    this.out = new AssemblyBuilder(options.syntax(), options.debug());
    this.labels = new Labels(options.platform());
  }

  public static Assembly emit(MachineProgram program, Options options, Reporter reporter) {
    return new Emission(options, reporter).file(program);
  }

  private Assembly file(MachineProgram program) {
    reserveSymbols(program);
    out.directive(dialect(options.syntax()));
    out.directive(".text");
    for (MachineFunction function : program.functions()) {
      StackFrame frame = frameOf(function);
      frames.put(function.name(), frame);
      Optional<Diagnostic> excess = excess(function.source(), frame);
      if (excess.isPresent()) {
        reporter.report(excess.get());
        break;
      }
      warnOfIdleWidth(function.source());
      function(function, frame);
    }
    DataWriter.write(program.data(), options.platform(), out, labels);
    if (options.platform().isElf()) {
      out.blankLine();
      out.directive(".section\t.note.GNU-stack,\"\",@progbits");
    }
    return out.assembly();
  }

  /** Only here is it known whether the command line gives a strategy. */
  private void warnOfIdleWidth(Function function) {
    Annotations annotations = function.site().annotations();
    if (function.isExported()
        && annotations.has(KnownAnnotation.STACK_ZERO_SIZE)
        && options.zeroization().refinedBy(annotations).strategy().isEmpty()) {
      reporter.report(
          function
              .site()
              .diagnostic(
                  Code.ANNOTATION_IGNORED,
                  "`stackzerosize` does nothing without a strategy, so `%s` does not clear its stack"
                      .formatted(function.name()))
              .cure("add `stackzero = loop`, or compile with `-stack-zero loop`"));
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
    if (function.isExported()) {
      unrolledStores += options.zeroization().refinedBy(site.annotations()).unrolledStores(frame);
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

  /** The linker must see the export functions and the C functions under their own names. */
  private void reserveSymbols(MachineProgram program) {
    Map<String, Function> exported = new HashMap<>();
    for (MachineFunction function : program.functions()) {
      Function source = function.source();
      Function earlier = source.isExported() ? exported.putIfAbsent(source.symbol(), source) : null;
      if (earlier != null) {
        String message =
            "`"
                + source.name()
                + "` and `"
                + earlier.name()
                + "` are both exported as `"
                + source.symbol()
                + "`";
        reporter.report(
            source
                .site()
                .diagnostic(Code.DUPLICATE_NAME, message)
                .label(earlier.site().span(), "the other one"));
      }
      function
          .instructions()
          .forEach(
              instruction -> {
                if (instruction.opcode() instanceof Opcode.SystemCall call) {
                  symbols.add(call.symbol());
                }
              });
    }
    symbols.addAll(exported.keySet());
  }

  private StackFrame frameOf(MachineFunction function) {
    Footprint footprint = Footprint.of(function, frames, options.convention());
    return function.source().isExported()
        ? new ExportFrame(function, footprint, options.convention())
        : LocalFrame.of(function, footprint);
  }

  private void function(MachineFunction function, StackFrame frame) {
    boolean exported = function.source().isExported();
    String symbol =
        options.platform().symbol(exported ? function.source().symbol() : localSymbol(function));
    out.blankLine();
    if (exported || options.alignLoops()) {
      out.align(16);
    }
    if (exported) {
      out.directive(".globl\t" + symbol);
    }
    if (options.platform().isElf()) {
      out.directive(".type\t" + symbol + ", @function");
    }
    out.label(symbol);
    out.label(labels.ofFunction(function.name()));
    new FunctionWriter(function, frame, options, out, labels).write();
    if (options.platform().isElf()) {
      out.directive(".size\t" + symbol + ", . - " + labels.ofFunction(function.name()));
    }
  }

  /** Only debuggers and profilers read the symbol of a local function. */
  private String localSymbol(MachineFunction function) {
    String symbol = function.source().symbol();
    for (int copy = 2; !symbols.add(symbol); copy++) {
      symbol = function.source().symbol() + "." + copy;
    }
    return symbol;
  }

  private static String dialect(Syntax syntax) {
    return syntax == Syntax.ATT ? ".att_syntax" : ".intel_syntax noprefix";
  }
}
