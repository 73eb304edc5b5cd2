package org.loops.dsl.backend.emit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.backend.debug.DebugText;
import org.loops.dsl.backend.debug.VariableTracker;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Prints a finished program as one position-independent assembly file. */
public final class Emission {
  private final Target target;
  private final AssemblySyntax syntax;
  private final ExportSymbols exports;
  private final Platform platform;
  private final boolean alignsAll;

  private final AssemblyBuilder out;
  private final Labels labels;

  private final Set<String> symbols = new HashSet<>();
  private Optional<VariableTracker> variables = Optional.empty();

  /**
   * An instance prints one program.
   *
   * @param debug whether to add source positions
   * @param alignsAll whether local functions are aligned as export functions are
   */
  public Emission(
      Target target,
      AssemblySyntax syntax,
      ExportSymbols exports,
      boolean debug,
      boolean alignsAll) {
    this.target = target;
    this.syntax = syntax;
    this.exports = exports;
    this.platform = exports.platform();
    this.alignsAll = alignsAll;
    this.out = new AssemblyBuilder(debug);
    this.labels = new Labels(platform);
  }

  /** Refuses two export functions that the linker would see under one name. */
  public static void checkSymbols(MachineProgram program, Reporter reporter) {
    Map<String, Function> exported = new HashMap<>();
    for (MachineFunction function : program.functions()) {
      Function source = function.source();
      Function earlier = source.isExported() ? exported.putIfAbsent(source.symbol(), source) : null;
      if (earlier != null) {
        String message =
            "`%s` and `%s` are both exported as `%s`"
                .formatted(source.name(), earlier.name(), source.symbol());
        Diagnostic clash = source.site().diagnostic(Code.DUPLICATE_NAME, message);
        reporter.report(clash.label(earlier.site().span(), "the other one"));
      }
    }
  }

  /** Has the file describe the variables too. */
  public void describeVariables(java.util.function.Function<DebugText, VariableTracker> tracker) {
    variables = Optional.of(tracker.apply(out));
  }

  public Assembly file(MachineProgram program) {
    program.functions().forEach(this::reserveSymbols);
    syntax.opening().forEach(out::directive);
    out.directive(".text");
    program.functions().forEach(this::function);
    if (!program.data().isEmpty()) {
      out.blankLine();
      out.directive(platform.isElf() ? ".section\t.rodata" : ".const");
      out.data(program.data(), labels);
    }
    variables.ifPresent(VariableTracker::finish);
    if (platform.isElf()) {
      out.blankLine();
      syntax.notes().forEach(out::directive);
    }
    return out.assembly();
  }

  /** Where the function starts in the file. */
  public String labelOf(MachineFunction function) {
    return labels.ofFunction(function.name());
  }

  public String labelOf(Datum datum) {
    return labels.ofDatum(datum.symbol());
  }

  /** The linker must see the export functions and the C functions under their own names. */
  private void reserveSymbols(MachineFunction function) {
    if (function.source().isExported()) {
      symbols.add(exports.of(function.source()));
    }
    for (MachineInstruction instruction : function.instructions()) {
      if (instruction.callee().orElse(null) instanceof Operand.External external) {
        symbols.add(external.symbol());
      }
    }
  }

  private void function(MachineFunction function) {
    boolean exported = function.source().isExported();
    String symbol =
        platform.symbol(exported ? exports.of(function.source()) : localSymbol(function));
    out.blankLine();
    if (exported || alignsAll) {
      out.align(syntax.functionAlignment());
    }
    if (exported) {
      out.directive(".globl\t" + symbol);
    }
    if (exported && exports.areHidden()) {
      out.directive((platform.isElf() ? ".hidden\t" : ".private_extern\t") + symbol);
    }
    if (platform.isElf()) {
      out.directive(".type\t" + symbol + ", " + syntax.functionType());
    }
    out.label(symbol);
    out.label(labels.ofFunction(function.name()));
    variables.ifPresent(tracker -> tracker.enter(function, symbol));
    blocks(function);
    variables.ifPresent(VariableTracker::leave);
    if (platform.isElf()) {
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

  private void blocks(MachineFunction function) {
    Map<Integer, String> blockLabels = blockLabels(function);

    out.unwind("startproc");
    if (function.source().isExported()) {
      syntax.landingPad().forEach(text -> out.instruction(text, function.source().site()));
    }
    for (int index = 0; index < function.blocks().size(); index++) {
      Block block = function.blocks().get(index);
      variables.ifPresent(tracker -> tracker.startBlock(block));
      out.align(block.alignment());
      if (blockLabels.containsKey(index)) {
        out.label(blockLabels.get(index));
      }
      for (MachineInstruction instruction : block.instructions()) {
        if (instruction.opcode() instanceof Opcode.Unwind unwind) {
          out.unwind(UnwindDirectives.of(unwind.rule(), syntax, target));
        } else {
          variables.ifPresent(tracker -> tracker.before(instruction));
          out.instruction(
              syntax.instruction(instruction, each -> label(each, blockLabels)),
              instruction.site());
        }
      }
    }
    out.unwind("endproc");
  }

  /** Only a block that a jump names gets a label. */
  private Map<Integer, String> blockLabels(MachineFunction function) {
    Map<Integer, String> blockLabels = new HashMap<>();
    Set<Integer> targets = new TreeSet<>();
    function.instructions().forEach(each -> each.jumpTarget().ifPresent(targets::add));
    int numbered = 0;
    for (int index : targets) {
      Optional<String> name = function.blocks().get(index).name();
      String suffix = name.isPresent() ? name.get() : Integer.toString(++numbered);
      blockLabels.put(index, labels.fresh(function.name() + "." + suffix));
    }
    return blockLabels;
  }

  private String label(Operand operand, Map<Integer, String> blockLabels) {
    if (operand instanceof Operand.Memory memory) {
      return labels.ofDatum(memory.symbol().orElseThrow());
    }
    if (operand instanceof Operand.Label label) {
      return blockLabels.get(label.block());
    }
    return operand instanceof Operand.Callee callee
        ? labels.ofFunction(callee.name())
        : platform.symbol(((Operand.External) operand).symbol());
  }
}
