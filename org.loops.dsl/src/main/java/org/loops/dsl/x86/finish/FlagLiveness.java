package org.loops.dsl.x86.finish;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.x86.isa.X86;

/** Which flags may still be read, in allocated code. */
final class FlagLiveness {
  private final MachineFunction function;
  private final Set<String> passingFlags;
  private final Map<Integer, Set<Flag>> atEnd;

  /** Takes the names of the functions that flags go into, come out of or live through. */
  FlagLiveness(MachineFunction function, Set<String> passingFlags) {
    this.function = function;
    this.passingFlags = passingFlags;
    this.atEnd =
        BlockSolver.<Flag>union().backward(function.blocks(), Set.of(), this::through).atEnd();
  }

  private void through(Set<Flag> live, int block) {
    live.addAll(tested(block));
    Lists.reverse(function.blocks().get(block).instructions())
        .forEach(each -> stepBack(each, live));
  }

  /** After the last instruction of the block. */
  Set<Flag> atEnd(int block) {
    return new HashSet<>(Sets.union(atEnd.get(block), tested(block)));
  }

  private Set<Flag> tested(int block) {
    return function.blocks().get(block).ending() instanceof Block.Branch branch
        ? branch.condition().flagsRead()
        : Set.of();
  }

  /** Turns what is live after the instruction into what is live before it. */
  void stepBack(MachineInstruction instruction, Set<Flag> live) {
    Opcode opcode = instruction.opcode();
    live.removeAll(instruction.effects().flagsWritten());
    live.addAll(instruction.effects().flagsRead());
    if ((opcode instanceof Opcode.Return && function.passesFlags())
        || (opcode instanceof Opcode.Call call && passingFlags.contains(call.callee()))) {
      live.addAll(Set.copyOf(X86.TARGET.flags()));
    }
  }
}
