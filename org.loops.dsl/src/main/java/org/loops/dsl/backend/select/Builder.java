package org.loops.dsl.backend.select;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockValues;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/** Collects the instructions of one function, and keeps track of what they do to the flags. */
public final class Builder {
  private static final String WIDE_WORD = "a word of this width";
  private static final String NEEDS_SCRATCH = "this needs a scratch register ";

  /** How many instructions are searched for what made a value, which keeps the pass linear. */
  private static final int MOST_RECENT = 32;

  private final Frame frame;
  private final Data data;
  private final WordPatterns patterns;
  private final Selection.Options options;
  private final Reporter reporter;
  private final List<BlockBuilder> layout =
      new ArrayList<>(List.of(new BlockBuilder(List.of(), false)));
  private final IdentityHashMap<Variable, Value> values = new IdentityHashMap<>();
  private final Set<Flag> flagsWritten = new HashSet<>();
  private BlockBuilder current = layout.get(0);
  private Bools bools;
  private boolean reachable = true;
  private int valueCount;
  private Site site;

  Builder(Frame frame, Data data, Selection.Options options, Reporter reporter) {
    this.frame = frame;
    this.data = data;
    this.options = options;
    this.reporter = reporter;
    this.patterns = options.patterns().apply(this);
    this.bools = new Bools(() -> patterns.conditions().cureForLoss());
  }

  WordPatterns patterns() {
    return patterns;
  }

  public Data data() {
    return data;
  }

  public Frame frame() {
    return frame;
  }

  public Selection.Options options() {
    return options;
  }

  public Bools bools() {
    return bools;
  }

  Set<Flag> flagsWritten() {
    return flagsWritten;
  }

  public Site site() {
    return site;
  }

  /** The statement that the next instructions belong to. */
  void at(Site statement) {
    site = statement;
  }

  public Value value(Variable variable) {
    Value value = values.get(variable);
    if (value == null) {
      int bits = ((Type.Word) variable.type()).bits();
      if (variable.isMmx() && bits > options.target().bits(Bank.MMX)) {
        String message =
            options.target().allocatable(Bank.MMX).isEmpty()
                ? "`%s` needs an MMX register, which this processor lacks"
                : "`%s` is too wide for an MMX register";
        throw refusal(Code.WRONG_STORAGE, message.formatted(variable));
      }
      Bank bank = variable.isMmx() ? Bank.MMX : bankFor(bits);
      value = new Value(valueCount++, bank, bits, Optional.of(variable));
      values.put(variable, value);
    }
    return value;
  }

  /** Whether the last instructions show that a register has no junk above so many bits. */
  public boolean isExtended(Operand register, int bits, boolean signed) {
    return options.optimise()
        && register instanceof Value
        && new BlockValues(current.last(MOST_RECENT), options.target())
            .of(register)
            .range(signed)
            .fits(bits, signed);
  }

  /** Refuses a word that is wider than all of the processor's registers. */
  public void requireRegisterFor(int bits) {
    Target target = options.target();
    if (bits > Math.max(target.bits(Bank.GENERAL), target.bits(Bank.VECTOR))) {
      throw refusal(
          Code.MISSING_FEATURE,
          "no register of this processor holds a word of %d bits".formatted(bits),
          "compute in words of at most %d bits".formatted(target.bits(Bank.GENERAL)));
    }
  }

  public Bank bankFor(int bits) {
    requireRegisterFor(bits);
    return bits > options.target().bits(Bank.GENERAL) ? Bank.VECTOR : Bank.GENERAL;
  }

  /**
   * A register that belongs to the meaning of the statement, as the high half does to a division.
   */
  public Value temporary(int bits) {
    return temporary(bankFor(bits), bits);
  }

  public Value temporary(Bank bank, int bits) {
    return new Value(valueCount++, bank, bits, Optional.empty());
  }

  /** A register that the programmer could have named, and has not. */
  public Value scratch(int bits, String purpose) {
    if (!options.strict()) {
      return customaryScratch(bits, purpose);
    }
    reporter.report(
        site.diagnostic(Code.NEEDS_SCRATCH, NEEDS_SCRATCH + purpose)
            .cure("do that in a statement of its own"));
    return temporary(bits);
  }

  /** A scratch register that jasminc adds too, so that {@code --strict} allows it. */
  public Value customaryScratch(int bits, String purpose) {
    reporter.report(site.diagnostic(Code.EXTRA_ASSIGNMENT, NEEDS_SCRATCH + purpose));
    return temporary(bits);
  }

  public void report(Diagnostic diagnostic) {
    reporter.report(diagnostic);
  }

  public Refusal refusal(Code code, String message) {
    return new Refusal(site.diagnostic(code, message));
  }

  public Refusal refusal(Code code, String message, String cure) {
    return new Refusal(site.diagnostic(code, message).cure(cure));
  }

  /** An instruction with one word as its result. */
  public void emit(Instruction row, Operand result, Operand... inputs) {
    emit(row, List.of(result), List.of(inputs));
  }

  /** Takes the operands of the ports that are not flags. */
  public void emit(Instruction row, List<Operand> results, List<Operand> inputs) {
    emitRow(new Opcode.Native(row), results, inputs);
  }

  void emitRow(Opcode.Native opcode, List<Operand> results, List<Operand> inputs) {
    MachineInstruction instruction = MachineInstruction.of(opcode, results, inputs, site);
    if (!instruction.isEncodable()) {
      throw new IllegalStateException(
          site.span() + ": no form for " + MachinePrinter.print(instruction));
    }
    if (!options.features().allows(opcode.row())) {
      boolean isNamed = isNamedInSource(opcode.row());
      reportMissing(opcode.row().features(), isNamed ? "`#" + opcode.row() + "`" : WIDE_WORD);
    }
    current.add(instruction);
    overwrite(opcode.row().flagsWritten());
  }

  public void emit(Opcode opcode, List<Operand> outputs, List<Operand> inputs) {
    for (Operand operand : Iterables.concat(outputs, inputs)) {
      if (operand instanceof Value value && value.bits() > options.features().vectorBits()) {
        reportMissing(options.target().featuresOfWords(value.bits()), WIDE_WORD);
      }
    }
    current.add(new MachineInstruction(opcode, outputs, inputs, site));
  }

  /** Lowering writes intrinsics too, which the programmer has not asked for. */
  boolean isNamedInSource(Instruction row) {
    return site.span().text().contains(row.family());
  }

  private void reportMissing(List<Feature> needed, String subject) {
    String march = options.features().name();
    List<String> missing = Lists.transform(options.features().missing(needed), Feature::option);
    String message = "%s needs `%s`, which `-march=%s` lacks";
    reporter.report(
        site.diagnostic(
                Code.MISSING_FEATURE,
                message.formatted(subject, String.join("` and `", missing), march))
            .cure(
                "to require it, compile with `-march=%s+%s`"
                    .formatted(march, String.join("+", missing))));
  }

  void overwrite(Set<Flag> flags) {
    flagsWritten.addAll(flags);
    bools.overwrite(flags, site);
  }

  boolean isReachable() {
    return reachable;
  }

  /** Goes on in this block, which comes next in the layout. */
  void start(BlockBuilder block) {
    layout.add(block);
    current = block;
    Optional<Bools> onEntry = block.start();
    reachable = onEntry.isPresent();
    bools = onEntry.orElseGet(() -> new Bools(() -> patterns.conditions().cureForLoss()));
  }

  void jump(BlockBuilder target) {
    if (reachable) {
      target.reach(bools, site);
      current.endWithJump(target);
    }
    reachable = false;
  }

  void branch(BoolLocation location, BlockBuilder taken, BlockBuilder otherwise) {
    if (location instanceof BoolLocation.Known known) {
      jump(known.value() ? taken : otherwise);
    } else if (location instanceof BoolLocation.Tested tested) {
      taken.reach(bools, site);
      otherwise.reach(bools, site);
      current.endWithBranch(tested.condition(), taken, otherwise, site);
      reachable = false;
    }
  }

  int blockCount() {
    return layout.size();
  }

  /** Moves the blocks from {@code first} up to {@code end} behind all others so far. */
  void moveToEnd(int first, int end) {
    Collections.rotate(layout.subList(first, layout.size()), first - end);
  }

  List<Block> finish() {
    return ControlFlow.simplify(BlockBuilder.finish(layout));
  }
}
