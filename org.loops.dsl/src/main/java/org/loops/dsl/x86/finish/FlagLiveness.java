package org.loops.dsl.x86.finish;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Port;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Which flags may still be read, in allocated code. */
final class FlagLiveness {
  private final MachineFunction function;
  private final Set<String> passingFlags;
  private final List<Set<Flag>> atStart = new ArrayList<>();

  /** Takes the names of the functions that flags go into, come out of or live through. */
  FlagLiveness(MachineFunction function, Set<String> passingFlags) {
    this.function = function;
    this.passingFlags = passingFlags;
    function.blocks().forEach(block -> atStart.add(EnumSet.noneOf(Flag.class)));
    for (boolean again = true; again; ) {
      again = false;
      for (int index = atStart.size() - 1; index >= 0; index--) {
        Block block = function.blocks().get(index);
        Set<Flag> live = atEnd(block);
        for (int place = block.instructions().size() - 1; place >= 0; place--) {
          stepBack(block.instructions().get(place), live);
        }
        again |= atStart.get(index).addAll(live);
      }
    }
  }

  Set<Flag> atEnd(Block block) {
    Set<Flag> live = EnumSet.noneOf(Flag.class);
    block.successors().forEach(successor -> live.addAll(atStart.get(successor)));
    if (block.ending() instanceof Block.Branch branch) {
      live.addAll(branch.condition().flagsRead());
    }
    return live;
  }

  /** Turns what is live after the instruction into what is live before it. */
  void stepBack(MachineInstruction instruction, Set<Flag> live) {
    Opcode opcode = instruction.opcode();
    if (opcode instanceof Opcode.Native known) {
      live.removeAll(known.row().flagsWritten());
      for (int index = 0; index < instruction.inputs().size(); index++) {
        if (known.row().inputs().get(index) instanceof Port.InFlag port) {
          live.add(port.flag());
        } else if (instruction.inputs().get(index) instanceof Operand.Test test) {
          live.addAll(test.condition().flagsRead());
        }
      }
    } else if ((opcode instanceof Opcode.Return && function.passesFlags())
        || (opcode instanceof Opcode.Call call && passingFlags.contains(call.callee()))) {
      live.addAll(EnumSet.allOf(Flag.class));
    }
  }
}
