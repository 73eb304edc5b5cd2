package org.loops.dsl.x86.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.backend.select.SingleUses;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;

/**
 * Drops a copy or a load whose value has one reader, where that reader can take the original:
 * {@code y = x; y += 8} becomes one {@code lea}. A load only joins the very next instruction, so
 * accesses keep their order, and never an intrinsic, whose operands stay as the source has them.
 */
public final class Forwarding {
  private static final Set<String> LOADS = Set.of("MOV", "MOVZX", "VMOVDQU");

  private final SingleUses singleUses;

  /** The numbers of the single-use values that the block at hand has written so far. */
  private final BitSet madeHere = new BitSet();

  private Forwarding(MachineFunction function) {
    this.singleUses = new SingleUses(function);
  }

  public static MachineProgram run(MachineProgram program) {
    return program.map(Forwarding::run);
  }

  private static MachineFunction run(MachineFunction function) {
    Forwarding pass = new Forwarding(function);
    return function.mapCode((code, block) -> pass.run(code));
  }

  private List<MachineInstruction> run(List<MachineInstruction> code) {
    List<MachineInstruction> out = new ArrayList<>(code.size());
    Set<MachineInstruction> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    Map<Value, MachineInstruction> copies = new LinkedHashMap<>();
    madeHere.clear();
    for (MachineInstruction original : code) {
      MachineInstruction instruction = original;
      if (original.opcode() instanceof Opcode.Native known && !hasFixedInput(known.row())) {
        instruction = withOriginals(original, copies, dropped);
        if (!out.isEmpty() && !known.isIntrinsic()) {
          Optional<MachineInstruction> joined = withLoad(out.get(out.size() - 1), instruction);
          if (joined.isPresent()) {
            out.remove(out.size() - 1);
            instruction = joined.get();
          }
        }
      } else if (!(original.opcode() instanceof Opcode.Copy)) {
        // A copy may be there to get a value out of this instruction's way.
        copies.clear();
      }
      List<Operand> outputs = instruction.outputs();
      if (!copies.isEmpty()) {
        original.effects().valuesRead().forEach(copies::remove);
        copies.values().removeIf(copy -> outputs.contains(copy.inputs().get(0)));
      }
      if (instruction.opcode() instanceof Opcode.Copy
          && singleUses.contains(outputs.get(0))
          && copies.size() < Long.SIZE) {
        copies.put((Value) outputs.get(0), instruction);
      }
      for (Operand output : outputs) {
        if (singleUses.contains(output)) {
          madeHere.set(((Value) output).id());
        }
      }
      out.add(instruction);
    }
    out.removeIf(dropped::contains);
    return out;
  }

  private static boolean hasFixedInput(Instruction row) {
    return row.inputs().stream().anyMatch(port -> port instanceof Port.Fixed);
  }

  private MachineInstruction withOriginals(
      MachineInstruction instruction,
      Map<Value, MachineInstruction> copies,
      Set<MachineInstruction> dropped) {
    if (copies.isEmpty()) {
      return instruction;
    }
    Instruction row = instruction.row();
    List<Operand> inputs = instruction.inputs();
    // An operand that is overwritten needs its copy, unless the other one can take its place.
    boolean canCommute =
        row.is(Instruction.Trait.COMMUTATIVE)
            && inputs.get(1) instanceof Value second
            && madeHere.get(second.id())
            && !copies.containsKey(second);
    Set<Operand> needCopy = new HashSet<>();
    for (int index = 0; index < inputs.size(); index++) {
      if ((isTied(row, index) && !canCommute)
          || row.registerOf(row.inputs().get(index)).isPresent()) {
        needCopy.add(inputs.get(index));
      }
    }
    return instruction.mapRegisters(
        operand -> {
          if (!copies.containsKey(operand) || needCopy.contains(operand)) {
            return operand;
          }
          dropped.add(copies.get(operand));
          return copies.get(operand).inputs().get(0);
        });
  }

  private Optional<MachineInstruction> withLoad(
      MachineInstruction load, MachineInstruction reader) {
    if (!(load.opcode() instanceof Opcode.Native known
        && LOADS.contains(known.row().family())
        && load.inputs().get(0) instanceof Operand.Memory memory
        && singleUses.contains(load.outputs().get(0))
        && !known.isIntrinsic())) {
      return Optional.empty();
    }
    Instruction row = reader.row();
    int index = reader.inputs().indexOf(load.outputs().get(0));
    if (index < 0 || row.inputs().get(index).bits() != known.row().inputs().get(0).bits()) {
      return Optional.empty();
    }
    List<Operand> inputs = new ArrayList<>(reader.inputs());
    inputs.set(index, memory);
    if (index == 0 && row.is(Instruction.Trait.COMMUTATIVE) && !isTied(row, 0)) {
      Collections.swap(inputs, 0, 1);
    }
    // With an index, the address takes one register more than the value, which a tie may need.
    boolean affordable = memory.index().isEmpty() || !isTied(row, 0);
    return Optional.of(reader.with(reader.outputs(), inputs))
        .filter(joined -> affordable && joined.isEncodable());
  }

  private static boolean isTied(Instruction row, int input) {
    return IntStream.range(0, row.outputs().size()).anyMatch(at -> row.inputTiedTo(at) == input);
  }
}
