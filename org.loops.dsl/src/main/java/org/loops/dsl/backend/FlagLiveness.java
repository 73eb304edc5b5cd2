package org.loops.dsl.backend;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;

/** Which flags may still be read, in allocated code. */
public final class FlagLiveness {
  /** Gives other code for a block, from the flags that are live at its end. */
  public interface Rule {
    List<MachineInstruction> apply(
        List<MachineInstruction> code, Set<Flag> live, FlagLiveness flags);
  }

  private final MachineFunction function;
  private final List<Flag> all;

  /** The names of the functions that flags go into, come out of or live through. */
  private final Set<String> passingFlags;

  private final Map<Integer, Set<Flag>> atEnd;

  private FlagLiveness(MachineFunction function, List<Flag> all, Set<String> passingFlags) {
    this.function = function;
    this.all = all;
    this.passingFlags = passingFlags;
    this.atEnd =
        BlockSolver.<Flag>union().backward(function.blocks(), Set.of(), this::through).atEnd();
  }

  public static MachineProgram mapCode(MachineProgram program, Target target, Rule rule) {
    Set<String> passingFlags =
        program.functions().stream()
            .filter(MachineFunction::passesFlags)
            .map(MachineFunction::name)
            .collect(Collectors.toSet());
    return program.map(
        function -> {
          FlagLiveness flags = new FlagLiveness(function, target.flags(), passingFlags);
          return function.mapCode((code, block) -> rule.apply(code, flags.atEnd(block), flags));
        });
  }

  private void through(Set<Flag> live, int block) {
    live.addAll(tested(block));
    Lists.reverse(function.blocks().get(block).instructions())
        .forEach(each -> stepBack(each, live));
  }

  /** After the last instruction of the block. */
  private Set<Flag> atEnd(int block) {
    return new HashSet<>(Sets.union(atEnd.get(block), tested(block)));
  }

  private Set<Flag> tested(int block) {
    return function.blocks().get(block).ending() instanceof Block.Branch branch
        ? branch.condition().flagsRead()
        : Set.of();
  }

  /** Turns what is live after the instruction into what is live before it. */
  public void stepBack(MachineInstruction instruction, Set<Flag> live) {
    Opcode opcode = instruction.opcode();
    live.removeAll(instruction.effects().flagsWritten());
    live.addAll(instruction.effects().flagsRead());
    if ((opcode instanceof Opcode.Return && function.passesFlags())
        || (opcode instanceof Opcode.Call call && passingFlags.contains(call.callee()))) {
      live.addAll(all);
    }
  }
}
