package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Puts off the copies that inlining adds, so that both sides share a register while they are equal.
 * A copy is made once its source changes, or where the path joins one on which the two differ.
 *
 * <pre>
 * y = x; z = y + 1; x += 1; use(y)     becomes     z = x + 1; y = x; x += 1; use(y)
 * </pre>
 */
final class DeferredCopies {
  private final Procedure procedure;
  private final IdentityHashMap<MachineInstruction, List<Value>> lastReads =
      new IdentityHashMap<>();

  /** For each loop's head, the names that some iteration changes. */
  private final Map<Integer, Set<Value>> changedInLoop = new HashMap<>();

  /** For each block, the copies that are still put off there, by their targets. */
  private final List<Map<Value, MachineInstruction>> atStart = new ArrayList<>();

  private final Map<Integer, Map<Value, MachineInstruction>> atEnd = new HashMap<>();
  private final Map<Integer, List<MachineInstruction>> code = new HashMap<>();

  private DeferredCopies(Procedure procedure) {
    this.procedure = procedure;
    procedure.backwards(
        (block, instruction, across) ->
            lastReads.put(instruction, across.lastReadsOf(instruction)));
  }

  /** Whether the source did not ask for this copy, and its two sides could be one value. */
  static boolean isRenaming(MachineInstruction instruction) {
    return instruction.opcode() instanceof Opcode.Copy copy
        && copy.reason() != Opcode.Reason.WRITTEN
        && ((Value) instruction.outputs().get(0)).bits() <= source(instruction).bits();
  }

  /** Takes a function in which no branch leads directly to a join. */
  static Procedure share(Procedure procedure) {
    DeferredCopies names = new DeferredCopies(procedure);
    boolean settled = false;
    while (!settled) {
      settled = names.walk();
    }
    List<Block> blocks =
        IntStream.range(0, procedure.blocks().size()).mapToObj(names::finished).toList();
    return new Procedure(procedure.function(), blocks, procedure.live().valueCount, List.of());
  }

  /**
   * Presumes that the copies deferred at the head of a loop can wait through it, and says whether
   * they all can. If not, the walk starts afresh: making one copy changes the sources of others, so
   * this is no monotone analysis for {@code BlockSolver}.
   */
  private boolean walk() {
    atStart.clear();
    atStart.addAll(Collections.nCopies(procedure.blocks().size(), null));
    atStart.set(0, Map.of());
    atEnd.clear();
    boolean settled = true;
    for (int index : ControlFlow.reversePostorder(procedure.blocks())) {
      Block block = procedure.blocks().get(index);
      Map<Value, MachineInstruction> pending = new LinkedHashMap<>(atStart.get(index));
      List<MachineInstruction> out = new ArrayList<>(block.instructions().size());
      block.instructions().forEach(instruction -> step(instruction, pending, out));
      code.put(index, out);
      atEnd.put(index, pending);
      for (int successor : block.successors()) {
        settled &= arrive(successor, pending);
      }
    }
    return settled;
  }

  private boolean arrive(int block, Map<Value, MachineInstruction> pending) {
    Set<Value> changed = changedInLoop.computeIfAbsent(block, absent -> new HashSet<>());
    if (atStart.get(block) == null) {
      Map<Value, MachineInstruction> kept = new LinkedHashMap<>(pending);
      kept.keySet().retainAll(procedure.live().atStart(block));
      kept.keySet().removeAll(changed);
      atStart.set(block, kept);
      return true;
    }
    Predicate<Value> differs =
        name ->
            !pending.containsKey(name)
                || source(pending.get(name)) != source(atStart.get(block).get(name));
    if (atEnd.containsKey(block)) {
      return !changed.addAll(atStart.get(block).keySet().stream().filter(differs).toList());
    }
    atStart.get(block).keySet().removeIf(differs);
    return true;
  }

  private void step(
      MachineInstruction original,
      Map<Value, MachineInstruction> pending,
      List<MachineInstruction> out) {
    MachineInstruction instruction =
        pending.isEmpty() ? original : readingFirstNames(original, pending);
    List<Value> ending = lastReads.get(original);
    ending.forEach(pending::remove);
    if (isRenaming(original) && instruction.inputs().equals(instruction.outputs())) {
      return;
    }
    boolean canWait =
        isRenaming(original)
            && (!ending.contains(source(instruction))
                || !copiesOf(source(instruction), pending).isEmpty());
    for (Value value : instruction.effects().valuesWritten()) {
      pending.remove(value);
      List<MachineInstruction> due = copiesOf(value, pending);
      pending.values().removeAll(due);
      out.addAll(due);
    }
    if (canWait) {
      pending.put((Value) instruction.outputs().get(0), instruction);
    } else {
      out.add(instruction);
    }
  }

  private static List<MachineInstruction> copiesOf(
      Value first, Map<Value, MachineInstruction> pending) {
    return pending.values().stream().filter(copy -> source(copy) == first).toList();
  }

  private static MachineInstruction readingFirstNames(
      MachineInstruction instruction, Map<Value, MachineInstruction> pending) {
    MachineInstruction renamed =
        instruction.mapRegisters(
            operand -> pending.containsKey(operand) ? source(pending.get(operand)) : operand);
    List<Operand> outputs = new ArrayList<>(renamed.outputs());
    for (int index = 0; index < outputs.size(); index++) {
      if (instruction.outputs().get(index) instanceof Value written) {
        outputs.set(index, written);
      }
    }
    return renamed.with(outputs, renamed.inputs());
  }

  /** The block, with the copies that cannot wait past its end. */
  private Block finished(int index) {
    Block block = procedure.blocks().get(index);
    List<MachineInstruction> out = code.get(index);
    if (block.ending() instanceof Block.Jump jump) {
      Map<Value, MachineInstruction> due = new LinkedHashMap<>(atEnd.get(index));
      due.keySet().retainAll(procedure.live().atStart(jump.target()));
      due.keySet().removeAll(atStart.get(jump.target()).keySet());
      out.addAll(due.values());
    }
    return block.with(List.copyOf(out), block.ending());
  }

  private static Value source(MachineInstruction copy) {
    return (Value) copy.inputs().get(0);
  }
}
