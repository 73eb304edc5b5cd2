package org.loops.dsl.machine;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.Site;

/** One instruction. It reads its inputs, and the registers of any address, before it writes. */
public record MachineInstruction(
    Opcode opcode, List<Operand> outputs, List<Operand> inputs, Site site) {

  public MachineInstruction {
    outputs = List.copyOf(outputs);
    inputs = List.copyOf(inputs);
  }

  public static MachineInstruction copy(
      Operand to, Operand from, int bits, Opcode.Reason reason, Site site) {
    return new MachineInstruction(new Opcode.Copy(bits, reason), List.of(to), List.of(from), site);
  }

  /** A row of the table, given the operands of the ports that are not flags. */
  public static MachineInstruction of(
      Instruction row, List<Operand> results, List<Operand> inputs, Site site) {
    return of(new Opcode.Native(row), results, inputs, site);
  }

  public static MachineInstruction of(
      Opcode.Native opcode, List<Operand> results, List<Operand> inputs, Site site) {
    Instruction row = opcode.row();
    return new MachineInstruction(
        opcode, withFlags(row.outputs(), results), withFlags(row.inputs(), inputs), site);
  }

  private static List<Operand> withFlags(List<Port> ports, List<Operand> words) {
    if (ports.size() == words.size()) {
      return words;
    }
    Iterator<Operand> next = words.iterator();
    List<Operand> operands = new ArrayList<>(ports.size());
    for (Port port : ports) {
      operands.add(port instanceof Port.InFlag ? Operand.IMPLIED : next.next());
    }
    return operands;
  }

  /**
   * Whether the row has a form for these operands, once their values are in the right registers.
   */
  public boolean isEncodable() {
    return RowRules.keepsTies(row(), this) && RowRules.hasForm(row(), this);
  }

  /** The function that it calls, if it is a call. */
  public Optional<Operand.Destination> callee() {
    if (opcode instanceof Opcode.Call call) {
      return Optional.of(new Operand.Callee(call.callee()));
    }
    if (opcode instanceof Opcode.SystemCall call) {
      return Optional.of(new Operand.External(call.symbol()));
    }
    return destination().filter(to -> !(to instanceof Operand.Label));
  }

  /** The block that it jumps to, if it is a jump. */
  public OptionalInt jumpTarget() {
    return destination().orElse(null) instanceof Operand.Label label
        ? OptionalInt.of(label.block())
        : OptionalInt.empty();
  }

  private Optional<Operand.Destination> destination() {
    return !inputs.isEmpty() && inputs.get(inputs.size() - 1) instanceof Operand.Destination to
        ? Optional.of(to)
        : Optional.empty();
  }

  /** Whether it is a pseudo-instruction that stands for no code, and so writes nothing. */
  public boolean isSilent() {
    return opcode instanceof Opcode.Undefine
        || opcode instanceof Opcode.Enter
        || (opcode instanceof Opcode.Copy && outputs.equals(inputs));
  }

  /** Of a Jasmin function or of a C function. */
  public boolean isCall() {
    return opcode instanceof Opcode.Call || opcode instanceof Opcode.SystemCall;
  }

  public MachineEffects effects() {
    return new MachineEffects(this);
  }

  /** Only for an instruction that is a row of the table. */
  public Instruction row() {
    return ((Opcode.Native) opcode).row();
  }

  /** Changes each operand, and each register in an address. */
  public MachineInstruction mapRegisters(UnaryOperator<Operand> change) {
    return with(mapRegisters(outputs, change), mapRegisters(inputs, change));
  }

  private static List<Operand> mapRegisters(List<Operand> operands, UnaryOperator<Operand> change) {
    Operand[] changed = new Operand[operands.size()];
    for (int index = 0; index < changed.length; index++) {
      changed[index] = Operand.map(operands.get(index), change);
    }
    return List.of(changed);
  }

  public MachineInstruction with(List<Operand> newOutputs, List<Operand> newInputs) {
    return new MachineInstruction(opcode, newOutputs, newInputs, site);
  }
}
