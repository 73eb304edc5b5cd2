package org.loops.dsl.x86.vector;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.x86.vector.Vec.Computed;

/**
 * Which invariants of some blocks get a register before them. It hoists as many as fit, the
 * computed ones first, and finds out what fits by writing the blocks.
 *
 * @param cost what the first block takes, in quarters of an instruction
 * @param fullest the most registers that are live at once, the hoisted ones among them
 */
record Hoisting(List<Vec> hoisted, int cost, Set<Variable> fullest) {
  /** What the instructions that take longer than most count as. */
  private static final Map<String, Integer> COSTS =
      Map.of("VPEXTR", 8, "VPINSR", 6, "VEXTRACTI128", 5, "VPERM2I128", 5, "VMOV", 5, "BLENDV", 5);

  private static final int INSTRUCTION = 4;
  private static final int LOAD = 2;
  private static final int STORE = 6;

  /** Blocks that run only once gain nothing from constants in registers. */
  static Hoisting fit(
      List<List<Effect>> blocks, Set<Variable> accumulators, int free, boolean repeats, Site site) {
    Map<Vec, Integer> uses = new LinkedHashMap<>();
    Set<Vec> seen = new HashSet<>();
    for (Effect effect : Iterables.concat(blocks)) {
      effect.inputs().forEach(input -> countInvariants(input, repeats, seen, uses));
    }
    List<Vec> wanted = new ArrayList<>(uses.keySet());
    wanted.removeIf(value -> !repeats && uses.get(value) == 1);
    wanted.sort(
        Comparator.comparing((Vec value) -> value instanceof Vec.Literal)
            .thenComparing(value -> -uses.get(value)));
    int count = Math.min(wanted.size(), Math.max(0, free));
    Hoisting fit = trial(blocks, accumulators, wanted.subList(0, count), site);
    while (fit.registers() > free && count > 0) {
      count = Math.max(0, count - (fit.registers() - free));
      fit = trial(blocks, accumulators, wanted.subList(0, count), site);
    }
    return fit;
  }

  private static void countInvariants(
      Vec value, boolean repeats, Set<Vec> seen, Map<Vec, Integer> uses) {
    boolean isInvariant =
        value instanceof Vec.Literal || (value instanceof Computed && value.isInvariant());
    if (isInvariant) {
      uses.merge(value, 1, Integer::sum);
    }
    // An invariant that stays in the block uses its operands there.
    if (!(isInvariant && repeats) && seen.add(value)) {
      value.operands().forEach(input -> countInvariants(input, repeats, seen, uses));
    }
  }

  private static Hoisting trial(
      List<List<Effect>> blocks, Set<Variable> accumulators, List<Vec> hoisted, Site site) {
    VectorLiterals unused = new VectorLiterals();
    CodeBuffer before = new CodeBuffer(site, Type.Word.U64);
    Map<Vec, Place.Var> registers = InstructionWriter.hoist(hoisted, unused, before);
    Set<Variable> kept = registers.values().stream().map(Place.Var::variable).collect(toSet());
    Set<Variable> most = pressure(before.statements(), kept);
    int cost = 0;
    for (List<Effect> block : Lists.reverse(blocks)) {
      List<Effect> instructions =
          block.stream().filter(effect -> !effect.inputs().isEmpty()).toList();
      List<Statement> code =
          before.block(out -> InstructionWriter.write(instructions, registers, unused, out));
      Set<Variable> own = pressure(code, Sets.union(kept, accumulators));
      most = own.size() > most.size() ? own : most;
      cost = code.stream().mapToInt(Hoisting::cost).sum();
    }
    return new Hoisting(hoisted, cost, most);
  }

  static boolean isVector(Variable variable) {
    return variable.storage() == Storage.REG && Type.isVector(variable.type());
  }

  private static Set<Variable> pressure(List<Statement> code, Set<Variable> liveAfter) {
    Set<Variable> live = new HashSet<>(liveAfter);
    Consumer<Variable> read =
        variable -> {
          if (isVector(variable)) {
            live.add(variable);
          }
        };
    Set<Variable> most = Set.copyOf(live);
    for (Statement statement : Lists.reverse(code)) {
      if (statement.targets().get(0) instanceof Place.Var written) {
        live.remove(written.variable());
      }
      statement.effects().forEachRead(read);
      most = live.size() > most.size() ? Set.copyOf(live) : most;
    }
    return most;
  }

  static int cost(Statement statement) {
    int memory = statement.targets().get(0) instanceof Place.Var ? 0 : STORE;
    if (statement.inputs().stream()
        .anyMatch(input -> input instanceof Place && !Values.isRegister(input))) {
      memory = LOAD;
    }
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      return memory + COSTS.getOrDefault(intrinsic.instruction().family(), INSTRUCTION);
    }
    return Math.max(1, memory);
  }

  int registers() {
    return fullest.size();
  }

  static double instructions(int cost) {
    return (double) cost / INSTRUCTION;
  }
}
