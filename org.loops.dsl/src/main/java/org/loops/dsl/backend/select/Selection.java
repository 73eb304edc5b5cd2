package org.loops.dsl.backend.select;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineProgram;

/**
 * Selects each function at its first call, because the caller's flags decide where the callee finds
 * its bool parameters, and the callee's decide where the caller finds its bool results.
 */
public final class Selection {
  /**
   * What the command line and the target say about this pass.
   *
   * @param optimise whether a narrow word may be handled by a wider instruction
   * @param strict whether a scratch register is an error
   */
  public record Options(
      boolean optimise,
      boolean strict,
      Target target,
      FeatureSet features,
      Abi convention,
      java.util.function.Function<Builder, WordPatterns> patterns) {}

  /** A selected function, with what its callers must know about the flags. */
  record Selected(
      List<Block> blocks,
      List<Condition> parameters,
      List<BoolLocation> results,
      Set<Flag> flagsWritten) {}

  private final LaidOutProgram program;
  private final Map<String, Function> functions;
  private final Options options;
  private final Reporter reporter;
  private final Data data;
  private final Map<String, Optional<Selected>> selected = new HashMap<>();
  private final Set<String> passingFlags = new HashSet<>();

  private Selection(LaidOutProgram program, Options options, Reporter reporter) {
    this.program = program;
    this.functions = program.program().functionsByName();
    this.options = options;
    this.reporter = reporter;
    this.data = new Data(program.data());
  }

  public static MachineProgram select(LaidOutProgram given, Options options, Reporter reporter) {
    Target target = options.target();
    Program exact =
        target.hasNarrowArithmetic() ? given.program() : Truncations.of(given.program());
    LaidOutProgram program = given.with(target.flags().isEmpty() ? BoolsAsWords.of(exact) : exact);
    Selection selection = new Selection(program, options, reporter);
    program.program().functions().stream()
        .filter(Function::isExported)
        .forEach(each -> selection.select(each.name(), List.of()));
    List<MachineFunction> done = new ArrayList<>();
    for (Function function : program.program().functions()) {
      Optional<Selected> selected =
          selection.selected.getOrDefault(function.name(), Optional.empty());
      if (selected.isPresent()) {
        boolean passesFlags = selection.passingFlags.contains(function.name());
        Frame frame = program.frames().get(function.name());
        List<Block> blocks = selected.get().blocks();
        done.add(new MachineFunction(function.withBody(List.of()), blocks, frame, passesFlags));
      }
    }
    return new MachineProgram(done, selection.data.all());
  }

  /** Gives nothing for a function with an error. Only the first call's conditions count. */
  Optional<Selected> select(String name, List<Condition> boolParameters) {
    if (!selected.containsKey(name)) {
      Builder code = new Builder(program.frames().get(name), data, options, reporter);
      Statements statements = new Statements(functions.get(name), code, this);
      selected.put(
          name,
          reporter.attempt(() -> statements.select(boolParameters)).flatMap(result -> result));
    }
    return selected.get(name);
  }

  Function function(String name) {
    return functions.get(name);
  }

  /** Forbids later passes to write a flag that this function leaves alone so far. */
  void keepFlagsThrough(String name) {
    if (passingFlags.add(name)) {
      functions.get(name).callees().forEach(this::keepFlagsThrough);
    }
  }
}
