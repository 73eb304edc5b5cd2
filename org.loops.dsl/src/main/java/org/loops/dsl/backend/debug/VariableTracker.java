package org.loops.dsl.backend.debug;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Clobbers;
import org.loops.dsl.machine.Holdings;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;

/**
 * Follows the finished code as it is printed, and sets a label wherever a location or the scope
 * changes. Several instructions may stand for one that the allocator saw. What it knew before that
 * one holds for them all, but for what they write themselves.
 */
public final class VariableTracker {
  /** From an address on: the calls and the statement, and where the variables are. */
  private record View(List<Span> places, Map<Declared, DebugLocation> located) {}

  private final DebugNotes notes;
  private final Target target;
  private final Clobbers clobbers;
  private final DebugText out;
  private final Map<String, DebugScope> functions = new LinkedHashMap<>();

  private MachineFunction function;
  private DebugScope scope;
  private String since;
  private View view;
  private boolean startsBlock;

  // The instruction of the allocator that is under way, and what its code has done so far.
  private Site site;
  private Optional<Holdings> held;
  private final Set<Register> lost = new HashSet<>();
  private boolean hasStored;

  /** The result of the last instruction, if a peephole has narrowed that copy. */
  private List<Register> cutShort = List.of();

  public VariableTracker(DebugNotes notes, Target target, Abi convention, DebugText out) {
    this.notes = notes;
    this.target = target;
    this.out = out;
    List<Register> byC = new ArrayList<>(target.registers());
    byC.removeIf(each -> each.bank() == Bank.GENERAL && convention.calleeSaved().contains(each));
    this.clobbers = new Clobbers(target, byC);
  }

  /** Takes each function after its callees, at its first address. */
  public void enter(MachineFunction next, String symbol) {
    function = next;
    clobbers.add(next);
    scope = new DebugScope(notes.source(next.name()));
    functions.put(symbol, scope);
    since = label();
    cutShort = List.of();
    start(next.source().site(), notes.atEntry(next.name()));
    view = present();
  }

  /** Comes before the block's padding, which runs after the last instruction. */
  public void startBlock(Block block) {
    if (block.alignment() > 1) {
      show();
    }
    startsBlock = true;
  }

  @SuppressWarnings("ReferenceEquality") // Each instruction of the allocator has a site of its own.
  public void before(MachineInstruction instruction) {
    if (startsBlock && instruction.jumpTarget().isPresent() && instruction.inputs().size() == 1) {
      // A lone jump has borrowed its site from whatever stands before it.
      start(instruction.site(), Optional.empty());
    } else if (instruction.site() != site) {
      start(instruction.site(), notes.before(instruction.site()));
    }
    startsBlock = false;
    show();
    apply(instruction);
    if (instruction.callee().isPresent()) {
      // While the callee runs, a debugger asks about the last byte of the call.
      change(label() + "+1", present());
    }
  }

  private void show() {
    View next = present();
    if (!next.equals(view)) {
      change(label(), next);
    }
  }

  public void leave() {
    change(label(), view);
  }

  /** Adds the sections, after all code. */
  public void finish() {
    if (!functions.isEmpty()) {
      new Dwarf(out, target, functions).write(notes.file, notes.directory);
    }
  }

  private void start(Site next, Optional<Holdings> before) {
    site = next;
    held = before;
    hasStored = false;
    lost.clear();
    lost.addAll(cutShort);
  }

  private void apply(MachineInstruction instruction) {
    List<Register> written = instruction.effects().registersWritten();
    lost.addAll(written);
    lost.addAll(clobbers.of(instruction));
    if (instruction.row().is(Trait.CLEARS_HIGH_HALVES)) {
      lost.addAll(target.allocatable(Bank.VECTOR));
    }
    PointerEffect effect = target.pointerEffect(instruction.row());
    if (effect == PointerEffect.PUSH || effect == PointerEffect.POP) {
      lost.add(target.stackPointer());
    }
    hasStored |= instruction.callee().isPresent() || !instruction.effects().stores().isEmpty();
    int bits = instruction.row().outputs().stream().mapToInt(Port::bits).max().orElse(0);
    cutShort = held.filter(before -> bits < before.copiedBits()).isPresent() ? written : List.of();
  }

  private View present() {
    List<Span> places = new ArrayList<>();
    for (Optional<Site> at = Optional.of(site); at.isPresent(); at = at.get().caller()) {
      places.add(0, at.get().span());
    }
    boolean hasFrame = !lost.contains(target.stackPointer());
    return new View(
        places,
        held.map(before -> notes.locate(function.name(), before, lost, hasStored, hasFrame))
            .orElse(Map.of()));
  }

  private void change(String address, View next) {
    scope.add(new DebugScope.Range(since, address), view.places(), view.located(), Map.of());
    since = address;
    view = next;
  }

  private String label() {
    String label = out.newLabel();
    out.label(label);
    return label;
  }
}
