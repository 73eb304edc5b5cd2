package org.loops.dsl.backend;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.loops.dsl.backend.emit.Emission;
import org.loops.dsl.backend.frames.FramedProgram;
import org.loops.dsl.backend.frames.StackFrame;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.CodeHints.Edge;
import org.loops.dsl.machine.Datum;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;

/** Tells the validator where things are in the assembly. A fault here can only fail a proof. */
public final class Hints {
  private record Ports(List<Operand> parameters, List<Operand> results, CodeHints.StackUse stack) {}

  private final Map<String, Ports> ports = new HashMap<>();

  /** Takes the code while its functions still say what they are given and what they return. */
  public Hints(FramedProgram program) {
    for (MachineFunction function : program.code().functions()) {
      Function source = function.source();
      List<Operand> parameters = List.of();
      List<Operand> results = List.of();
      for (MachineInstruction each : function.instructions()) {
        if (each.opcode() instanceof Opcode.Enter enter) {
          parameters =
              inOrder(
                  Lists.transform(source.parameters(), Variable::type),
                  each.outputs(),
                  enter.bools());
        } else if (each.opcode() instanceof Opcode.Return leave) {
          results =
              inOrder(
                  Lists.transform(source.results(), Function.Result::type),
                  each.inputs(),
                  leave.bools());
        }
      }
      StackFrame frame = program.frames().get(function.name());
      long probed = FramedProgram.probedBytes(function, frame);
      var stack =
          new CodeHints.StackUse(
              frame.distance(),
              frame.rounding(),
              frame.footprint().alignment(),
              probed == 0 ? 0 : probed + program.target().returnAddressBytes(),
              frame.depth());
      ports.put(function.name(), new Ports(parameters, results, stack));
    }
  }

  private static List<Operand> inOrder(List<Type> types, List<Operand> words, List<Operand> bools) {
    Iterator<Operand> word = words.iterator();
    Iterator<Operand> bool = bools.iterator();
    return types.stream().map(type -> (type instanceof Type.Bool ? bool : word).next()).toList();
  }

  /** Takes the same program as it was printed. */
  public CodeHints of(MachineProgram finished, Emission emission) {
    Map<String, CodeHints.OfFunction> functions = new HashMap<>();
    for (MachineFunction function : finished.functions()) {
      Ports known = ports.get(function.name());
      functions.put(
          function.name(),
          new CodeHints.OfFunction(
              emission.labelOf(function),
              known.parameters(),
              known.results(),
              known.stack(),
              loops(function.blocks()),
              function.blocks().stream()
                  .flatMap(block -> block.loops().stream())
                  .filter(Block.Loop::isRotated)
                  .map(Block.Loop::number)
                  .collect(Collectors.toSet())));
    }
    return new CodeHints(
        functions,
        finished.data().stream().collect(Collectors.toMap(Datum::symbol, emission::labelOf)));
  }

  private static Map<Edge, Integer> loops(List<Block> blocks) {
    List<MachineInstruction> lines = new ArrayList<>();
    List<Block> homes = new ArrayList<>();
    int[] starts = new int[blocks.size()];
    for (int index = 0; index < starts.length; index++) {
      starts[index] = lines.size();
      for (MachineInstruction each : blocks.get(index).instructions()) {
        if (each.opcode() instanceof Opcode.Native) {
          lines.add(each);
          homes.add(blocks.get(index));
        }
      }
    }
    TreeSet<Integer> leaders = new TreeSet<>(Set.of(0, lines.size()));
    for (int line = 0; line < lines.size(); line++) {
      OptionalInt target = lines.get(line).jumpTarget();
      if (target.isPresent()) {
        Collections.addAll(leaders, line + 1, starts[target.getAsInt()]);
      }
    }
    List<Integer> firsts = List.copyOf(leaders);
    Map<Edge, Integer> loops = new HashMap<>();
    for (int from = 0; from + 1 < firsts.size(); from++) {
      int last = firsts.get(from + 1) - 1;
      List<Integer> next = new ArrayList<>(last + 1 < lines.size() ? List.of(last + 1) : List.of());
      lines.get(last).jumpTarget().ifPresent(target -> next.add(starts[target]));
      for (int line : next) {
        Edge edge = new Edge(from, Collections.binarySearch(firsts, line));
        homes.get(last).loops().stream()
            .filter(homes.get(line).loops()::contains)
            .findFirst()
            .ifPresent(loop -> loops.put(edge, loop.number()));
      }
    }
    return loops;
  }
}
