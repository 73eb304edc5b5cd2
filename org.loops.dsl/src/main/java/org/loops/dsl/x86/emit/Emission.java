package org.loops.dsl.x86.emit;

import java.util.HashSet;
import java.util.Set;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Zeroization;
import org.loops.dsl.x86.isa.CallingConvention;

/** Prints a finished program as one position-independent assembly file. */
public final class Emission {
  /**
   * What the command line chooses.
   *
   * @param debug whether to add source positions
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
            Syntax.ATT,
            Platform.ofHost(),
            CallingConvention.SYSTEM_V,
            false,
            false,
            Zeroization.NONE);
  }

  private final Options options;

  private final AssemblyBuilder out;
  private final Labels labels;

  private final Set<String> symbols = new HashSet<>();

  private Emission(Options options) {
    this.options = options;

    this.out = new AssemblyBuilder(options.syntax(), options.debug());
    this.labels = new Labels(options.platform());
  }

  public static Assembly emit(MachineProgram program, Options options) {
    return new Emission(options).file(program);
  }

  private Assembly file(MachineProgram program) {
    program.functions().forEach(this::reserveSymbols);
    out.directive(dialect(options.syntax()));
    out.directive(".text");
    program.functions().forEach(this::function);
    DataWriter.write(program.data(), options.platform(), out, labels);
    if (options.platform().isElf()) {
      notes();
    }
    return out.assembly();
  }

  /**
   * Tells the linker that the code needs no executable stack, and runs under indirect branch
   * tracking and a shadow stack. One object that is silent turns these off for the whole library.
   */
  private void notes() {
    out.blankLine();
    out.directive(".section\t.note.GNU-stack,\"\",@progbits");
    out.directive(".section\t.note.gnu.property,\"a\",@note");
    out.align(8);
    out.directive(".long\t4, 16, 5\t# sizes of name and content, NT_GNU_PROPERTY_TYPE_0");
    out.directive(".asciz\t\"GNU\"");
    out.directive(".long\t0xc0000002, 4, 3, 0\t# X86_FEATURE_1_AND, its size, IBT | SHSTK");
  }

  /** The linker must see the export functions and the C functions under their own names. */
  private void reserveSymbols(MachineFunction function) {
    if (function.source().isExported()) {
      symbols.add(function.source().symbol());
    }
    for (Block block : function.blocks()) {
      for (MachineInstruction instruction : block.instructions()) {
        if (instruction.callee().orElse(null) instanceof Operand.External external) {
          symbols.add(external.symbol());
        }
      }
    }
  }

  private void function(MachineFunction function) {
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
    new FunctionWriter(function, options.platform(), out, labels).write();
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
