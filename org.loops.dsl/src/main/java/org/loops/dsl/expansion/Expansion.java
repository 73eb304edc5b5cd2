package org.loops.dsl.expansion;

import java.util.Map;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/** The steps of expansion, in order. A function with an error is dropped, with its callers. */
public final class Expansion {
  /** Which register variables are kept in memory between their uses. */
  public enum AutoSpill {
    NONE,
    MARKED,
    ALL
  }

  /**
   * What the command line says about this pass.
   *
   * @param optimise whether a {@code #copy} in memory may take wider words than it names
   */
  public record Options(AutoSpill autoSpill, boolean optimise) {}

  private Expansion() {}

  public static Program expand(Program source, Options options, Reporter reporter) {
    Program spilling = source.mapFunctions(each -> AutomaticSpills.add(each, options.autoSpill()));
    Constants constants = new Constants(source.globals());
    Program flat =
        source.withFunctions(Inliner.flatten(spilling, constants, options.optimise(), reporter));
    Program needed =
        DeadCode.remove(flat.attemptEach(reporter, each -> Spills.lower(each, reporter)));
    MisspeculationFlags flags = new MisspeculationFlags(reporter);
    Map<String, Function> functions = needed.functionsByName();
    Program expanded =
        needed.attemptEach(
            reporter,
            function -> {
              Leftovers.check(function, constants, reporter);
              flags.check(function);
              return Webs.split(Respills.remove(function, functions));
            });
    return new Program(constants.globals(), expanded.functions(), source.execs());
  }
}
