package org.loops.dsl.regalloc;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Register;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.ControlFlow;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.RegisterListener;
import org.loops.dsl.machine.Value;

/**
 * Goes through the blocks with the present state of the registers, and writes each instruction over
 * registers. The first edge into a join decides the state there, and the others move their values
 * to match: if one arm leaves {@code x} in register 1 and the other in register 2, the second arm
 * ends in a move from 2 to 1.
 */
final class Assignment {
  /** The values that an instruction reads for the last time, and those it writes in vain. */
  private record Deaths(List<Value> ending, List<Value> unused) {}

  private final Procedure procedure;
  private final Constraints.Source constraints;
  private final Chooser chooser;
  private final Registers registers;
  private final Reporter reporter;
  private final AddedMoves addedMoves;
  private final RegisterListener listener;
  private final Map<Integer, RegisterState> atStart = new HashMap<>();
  private final List<List<Integer>> predecessors;
  private final BitSet visited = new BitSet();
  private final ValueSet live;
  private final Map<Operand, Integer> entryRegisters = new HashMap<>();
  private final Set<Operand> kept = new HashSet<>();
  private List<Register> parameters = List.of();
  private Optional<List<Register>> results = Optional.empty();
  private RegisterState state;
  private List<MachineInstruction> out;

  Assignment(
      Procedure procedure,
      Constraints.Source constraints,
      Chooser chooser,
      Reporter reporter,
      RegisterListener listener) {
    this.procedure = procedure;
    this.constraints = constraints;
    this.chooser = chooser;
    this.registers = chooser.registers();
    this.reporter = reporter;
    this.addedMoves = new AddedMoves(chooser.plan());
    this.listener = listener;
    this.predecessors = ControlFlow.predecessors(procedure.blocks());
    this.live = new ValueSet(procedure.live().valueCount);
    kept.addAll(procedure.kept());
    atStart.put(0, new RegisterState(registers.count()));
  }

  List<Block> run() {
    List<Block> blocks = new ArrayList<>(procedure.blocks());
    Site site = procedure.function().source().site();
    for (int index : ControlFlow.reversePostorder(procedure.blocks())) {
      Block block = blocks.get(index);
      visited.set(index);
      state = atStart.get(index).restrictedTo(procedure.live().atStart(index));
      out = new ArrayList<>(block.instructions().size());
      Deque<Deaths> deaths = deaths(index);
      for (MachineInstruction instruction : block.instructions()) {
        site = instruction.site();
        step(instruction, deaths.pop());
      }
      if (block.ending() instanceof Block.Branch branch) {
        site = branch.site();
        listener.inUse(site, registers.set(state.occupied()));
        // No move may stand between a comparison of registers and its branch.
        if (block.compared().isEmpty()) {
          for (int successor : block.successors()) {
            prepareBackEdge(successor, site);
          }
        }
      }
      for (int successor : block.successors()) {
        enter(successor, site);
      }
      blocks.set(index, block.with(out, block.ending()));
    }
    addedMoves.report(reporter);
    return blocks;
  }

  /** What callers may rely on, given the blocks that {@link #run} gave. */
  Convention convention(List<Block> blocks) {
    long written = registers.link;
    for (MachineInstruction instruction : procedure.function().withBlocks(blocks).instructions()) {
      if (instruction.opcode() instanceof Opcode.Call) {
        written |= constraints.of(instruction).overwritten;
      } else if (instruction.opcode() instanceof Opcode.SystemCall) {
        written |= registers.overwrittenByC();
      } else {
        written |= Registers.mask(instruction.effects().registersWritten());
      }
    }
    for (Operand parameter : kept) {
      written &= ~Registers.bit(entryRegisters.get(parameter));
    }
    return new Convention(parameters, results.orElse(List.of()), registers.set(written));
  }

  private Deque<Deaths> deaths(int index) {
    Deque<Deaths> deaths = new ArrayDeque<>();
    List<MachineInstruction> instructions = procedure.blocks().get(index).instructions();
    live.set(procedure.live().atEnd(index));
    for (int place = instructions.size() - 1; place >= 0; place--) {
      MachineInstruction instruction = instructions.get(place);
      List<Value> unused = instruction.effects().valuesWritten();
      unused.removeIf(live::remove);
      List<Value> ending = live.lastReadsOf(instruction);
      ending.forEach(live::add);
      deaths.push(new Deaths(List.copyOf(ending), List.copyOf(unused)));
    }
    return deaths;
  }

  /** The moves on a loop's back edge go before its branch, where they need no jump of their own. */
  private void prepareBackEdge(int edge, Site site) {
    Block block = procedure.blocks().get(edge);
    if (!(block.instructions().isEmpty()
        && block.ending() instanceof Block.Jump jump
        && visited.get(jump.target()))) {
      return;
    }
    RegisterState next =
        atStart.get(jump.target()).restrictedTo(procedure.live().atStart(jump.target()));
    for (Value value : state.values()) {
      if (next.of(value) == Registers.NONE) {
        if (Registers.has(next.occupied(), state.of(value))) {
          return;
        }
        next.put(value, state.of(value));
      }
    }
    move(next, site);
  }

  private void enter(int block, Site site) {
    if (predecessors.get(block).size() == 1) {
      atStart.put(block, state);
    } else {
      List<Value> needed = procedure.live().atStart(block);
      move(atStart.computeIfAbsent(block, key -> asPlanned(needed, List.of())), site);
    }
  }

  /** The values in their planned registers where they can be, and the others where they are. */
  private RegisterState asPlanned(List<Value> moving, List<Value> staying) {
    RegisterState next = state.restrictedTo(staying);
    Site site = procedure.function().source().site();
    List<ToIntFunction<Value>> choices =
        List.of(
            chooser.plan()::register,
            state::of,
            value -> chooser.orAny(~next.occupied(), value, site));
    for (ToIntFunction<Value> choice : choices) {
      for (Value value : moving) {
        int register = next.of(value) == Registers.NONE ? choice.applyAsInt(value) : Registers.NONE;
        if (Registers.has(~next.occupied(), register)) {
          next.put(value, register);
        }
      }
    }
    return next;
  }

  private void step(MachineInstruction instruction, Deaths deaths) {
    Constraints demands =
        instruction.opcode() instanceof Opcode.Return && !kept.isEmpty()
            ? keeping(instruction)
            : constraints.of(instruction);
    if (instruction.opcode() instanceof Opcode.Copy copy) {
      copy(instruction, copy, deaths);
    } else {
      place(instruction, demands, deaths.ending());
    }
    List<Value> inFixedPlaces = new ArrayList<>();
    for (int index = 0; index < instruction.outputs().size(); index++) {
      if (instruction.outputs().get(index) instanceof Value value
          && !deaths.unused().contains(value)
          && demands.fixedOutput(index) != Registers.NONE
          && !chooser.plan().tolerates(value, demands.fixedOutput(index))) {
        inFixedPlaces.add(value);
      }
    }
    deaths.unused().forEach(state::free);
    if (!inFixedPlaces.isEmpty()) {
      List<Value> others = state.values();
      others.removeAll(inFixedPlaces);
      move(asPlanned(inFixedPlaces, others), instruction.site());
    }
    for (Value value : instruction.effects().valuesWritten()) {
      if (value.variable().isPresent()
          && !deaths.unused().contains(value)
          && !(instruction.opcode() instanceof Opcode.Undefine)) {
        listener.defined(
            instruction.site(), value.variable().get(), registers.named(state.of(value)));
      }
    }
  }

  private Constraints keeping(MachineInstruction leave) {
    return Constraints.reserving(
        registers.link,
        leave.inputs().stream()
            .mapToInt(input -> kept.contains(input) ? entryRegisters.get(input) : Registers.NONE)
            .toArray());
  }

  private void copy(MachineInstruction instruction, Opcode.Copy copy, Deaths deaths) {
    Value to = (Value) instruction.outputs().get(0);
    Value from = (Value) instruction.inputs().get(0);
    int source = state.of(from);
    deaths.ending().forEach(state::free);
    int planned = chooser.plan().register(to);
    boolean inPlace =
        !deaths.ending().isEmpty()
            && (planned == chooser.plan().register(from)
                || !Registers.has(~state.occupied(), planned));
    int target = inPlace ? source : chooser.orAny(~state.occupied(), to, instruction.site());
    state.put(to, target);
    if (target != source) {
      out.add(
          instruction.with(List.of(registers.operand(target)), List.of(registers.operand(source))));
      if (copy.reason() != Opcode.Reason.WRITTEN) {
        addedMoves.add(from, instruction.site());
      }
    } else if (copy.reason() == Opcode.Reason.WRITTEN) {
      addedMoves.save(to);
    }
  }

  private void place(MachineInstruction instruction, Constraints demands, List<Value> ending) {
    Optional<OperandPlacement> placement =
        needsNoMove(instruction, demands, ending)
            ? Optional.empty()
            : Optional.of(new OperandPlacement(instruction, demands, state, ending, chooser));
    placement.ifPresent(each -> move(each.wanted, instruction.site()));
    UnaryOperator<Operand> locate =
        operand -> operand instanceof Value value ? registers.operand(state.of(value)) : operand;
    List<Operand> inputs = new ArrayList<>(instruction.inputs().size());
    for (Operand input : instruction.inputs()) {
      int fixed = placement.isPresent() ? placement.get().ofInput(inputs.size()) : Registers.NONE;
      inputs.add(fixed != Registers.NONE ? registers.operand(fixed) : Operand.map(input, locate));
    }
    List<Operand> outputs = new ArrayList<>(instruction.outputs());
    outputs.replaceAll(
        output -> output instanceof Operand.Memory memory ? memory.mapRegisters(locate) : output);
    if (instruction.isCall()) {
      listener.inUse(instruction.site(), registers.set(state.occupied() | demands.overwritten));
    }
    if (placement.isPresent()) {
      state = placement.get().survivors;
    } else {
      ending.forEach(state::free);
    }
    assignOutputs(outputs, inputs, demands, instruction.site());
    out.add(instruction.with(outputs, inputs));
    if (instruction.opcode() instanceof Opcode.Enter) {
      parameters = Operand.registers(outputs);
      instruction.outputs().forEach(each -> entryRegisters.put(each, state.of((Value) each)));
    } else if (instruction.opcode() instanceof Opcode.Return) {
      results = Optional.of(Operand.registers(inputs.subList(0, inputs.size() - kept.size())));
    }
  }

  /** Whether the instruction can take its operands as they are, which most can. */
  private static boolean needsNoMove(
      MachineInstruction instruction, Constraints demands, List<Value> ending) {
    int ties = 0;
    for (int index = 0; index < instruction.outputs().size(); index++) {
      int tied = demands.tiedInput(index);
      if (tied != Registers.NONE
          && instruction.inputs().get(tied) instanceof Value value
          && (++ties > 1 || !ending.contains(value))) {
        return false;
      }
    }
    return (demands.read | demands.overwritten | demands.reserved) == 0;
  }

  private void assignOutputs(
      List<Operand> outputs, List<Operand> inputs, Constraints demands, Site site) {
    for (int index = 0; index < outputs.size(); index++) {
      int tied = demands.tiedInput(index);
      if (outputs.get(index) instanceof Value value
          && (tied != Registers.NONE || demands.fixedOutput(index) != Registers.NONE)) {
        int register =
            tied == Registers.NONE
                ? demands.fixedOutput(index)
                : ((Operand.Physical) inputs.get(tied)).register().number();
        state.put(value, register);
        outputs.set(index, registers.operand(register));
      }
    }
    for (int index = 0; index < outputs.size(); index++) {
      if (outputs.get(index) instanceof Value value) {
        int register = chooser.orAny(~(state.occupied() | demands.reserved), value, site);
        state.put(value, register);
        outputs.set(index, registers.operand(register));
      }
    }
  }

  private void move(RegisterState to, Site site) {
    BiConsumer<MachineInstruction, Value> sink =
        (move, value) -> {
          out.add(move);
          addedMoves.add(value, site);
        };
    new ParallelMove(to, chooser, this::width, site, sink).from(state);
    state = to;
  }

  /** The caller's value may be wider than the parameter that keeps it. */
  private int width(Value value) {
    return kept.contains(value) ? registers.target.bits(value.bank()) : value.bits();
  }
}
