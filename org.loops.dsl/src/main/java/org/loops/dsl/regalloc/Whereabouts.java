package org.loops.dsl.regalloc;

import com.google.common.collect.ImmutableListMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Holdings;
import org.loops.dsl.machine.Holdings.Stage;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Value;

/** Watches the {@link Checker}, to tell a debugger which registers hold each variable. */
@SuppressWarnings("ReferenceEquality") // Under -g, each statement has a site of its own.
final class Whereabouts implements Checker.Witness {
  private final MachineFunction selected;
  private final Holdings.Listener debugger;
  private final Map<Variable, Value> values = new HashMap<>();
  private final Map<Integer, List<Holdings>> found = new HashMap<>();

  private int block;
  private int passed;

  Whereabouts(MachineFunction selected, Holdings.Listener debugger) {
    this.selected = selected;
    this.debugger = debugger;
    for (MachineInstruction instruction : selected.instructions()) {
      for (Value value : instruction.effects().valuesWritten()) {
        value.variable().ifPresent(variable -> values.put(variable, value));
      }
    }
  }

  @Override
  public void enters(int next) {
    block = next;
    passed = 0;
    found.put(block, new ArrayList<>());
  }

  @Override
  public void passes(MachineInstruction instruction) {
    passed++;
  }

  @Override
  public void sees(Site site, int copiedBits, KnownContents state) {
    List<MachineInstruction> code = selected.blocks().get(block).instructions();
    Site statement = statementAt(site, code);
    // The checker runs copies ahead of their moves, so later statements may have had effects too.
    int first = startOf(statement, code);
    Set<Value> written = new HashSet<>();
    Stage stage = Stage.BEFORE_STORES;
    for (MachineInstruction each : code.subList(first, passed)) {
      if (!(each.opcode() instanceof Opcode.Enter)) {
        written.addAll(each.effects().valuesWritten());
      }
      if (each.isCall() || !each.effects().stores().isEmpty()) {
        stage = Stage.AFTER_STORE;
      }
    }
    if (statement == selected.source().site()) {
      stage = block == 0 && first == 0 ? Stage.ENTRY : Stage.RETURN;
    }
    ImmutableListMultimap.Builder<Variable, Register> holders = ImmutableListMultimap.builder();
    for (Variable variable : debugger.wanted(selected.name(), statement, stage)) {
      Value value = values.get(variable);
      if (value != null && !written.contains(value)) {
        holders.putAll(variable, state.holding(value));
      }
    }
    found.get(block).add(new Holdings(statement, stage, holders.build(), copiedBits));
  }

  /** A move that was put off has the site of a statement that is long over. */
  private Site statementAt(Site site, List<MachineInstruction> code) {
    if (startOf(site, code) < passed) {
      return site;
    }
    if (passed < code.size()) {
      return code.get(passed).site();
    }
    if (selected.blocks().get(block).ending() instanceof Block.Branch branch) {
      return branch.site();
    }
    // On an edge, no statement is under way.
    return code.isEmpty() ? site.bare() : code.get(passed - 1).site();
  }

  /** Of a statement after which only copies have passed. Any other starts at the present place. */
  private int startOf(Site statement, List<MachineInstruction> code) {
    int end = passed;
    while (end > 0
        && code.get(end - 1).site() != statement
        && code.get(end - 1).opcode() instanceof Opcode.Copy) {
      end--;
    }
    int start = end;
    while (start > 0 && code.get(start - 1).site() == statement) {
      start--;
    }
    return start < end ? start : passed;
  }

  /** The blocks, with the site that the debugger gives each instruction and each branch. */
  List<Block> noted(List<Block> blocks) {
    List<Block> noted = new ArrayList<>();
    for (Block each : blocks) {
      Iterator<Holdings> before = found.get(noted.size()).iterator();
      List<MachineInstruction> code = new ArrayList<>();
      for (MachineInstruction old : each.instructions()) {
        code.add(
            new MachineInstruction(
                old.opcode(),
                old.outputs(),
                old.inputs(),
                debugger.allocated(old.site(), before.next())));
      }
      Block.Ending ending = each.ending();
      if (ending instanceof Block.Branch old) {
        ending =
            new Block.Branch(
                old.condition(),
                old.taken(),
                old.otherwise(),
                debugger.allocated(old.site(), before.next()));
      }
      noted.add(each.with(code, ending));
    }
    return noted;
  }
}
