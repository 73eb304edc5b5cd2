package org.loops.dsl.x86.finish;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.machine.Clobbers;
import org.loops.dsl.machine.CodeRewriter;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86;

/**
 * Adds {@code emms} before each call of C that may follow a write of an MMX register, since C needs
 * the x87 stack empty. It may overwrite those registers anyway, so none of them is live.
 */
public final class MmxState {
  private MmxState() {}

  public static MachineProgram emptyBeforeC(MachineProgram program) {
    if (program.functions().stream().noneMatch(MmxState::callsC)) {
      return program;
    }
    Clobbers clobbers = new Clobbers(X86.TARGET, Set.of());
    Map<String, MachineFunction> byName =
        Maps.uniqueIndex(program.functions(), MachineFunction::name);
    Set<String> writers = new HashSet<>();
    for (MachineFunction function : program.functions()) {
      if (clobbers.add(function).stream().anyMatch(register -> register.bank() == Bank.MMX)) {
        writers.add(function.name());
      }
    }
    Set<String> reached =
        Sets.newHashSet(
            Traverser.<String>forGraph(name -> byName.get(name).callees()).breadthFirst(writers));
    return program.map(
        function ->
            reached.contains(function.name())
                ? CodeRewriter.rewrite(function, MmxState::empty)
                : function);
  }

  private static boolean callsC(MachineFunction function) {
    return function.instructions().stream()
        .anyMatch(each -> each.opcode() instanceof Opcode.SystemCall);
  }

  private static void empty(MachineInstruction instruction, CodeRewriter out) {
    if (instruction.opcode() instanceof Opcode.SystemCall) {
      out.effect(InternalRows.EMMS);
    }
    out.keep(instruction);
  }
}
