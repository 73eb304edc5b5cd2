package org.loops.dsl.checks.safety;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.SafetyContract;
import org.loops.dsl.ir.SafetyDemands;

/** Checks each export function of a typed program. */
public final class SafetyChecker {
  /**
   * What is asked besides the verdicts.
   *
   * @param pointers by function, the arguments to prefer as the starts of ranges. Those under the
   *     empty name hold for all
   * @param wantsRanges whether to note the range of each variable at each mention
   */
  public record Request(Map<String, Set<String>> pointers, boolean wantsRanges) {
    public static final Request DEFAULT = new Request(Map.of(), false);
  }

  /** The verdicts are in the order of the source. There are no ranges if a run was given up. */
  public record Report(List<Verdict> verdicts, VariableRanges ranges) {
    /** As the command line prints it. */
    public String text() {
      return verdicts.stream().map(Verdict::text).collect(joining());
    }
  }

  private SafetyChecker() {}

  /** Reports an error for all that it cannot prove. */
  public static Report check(
      Program program,
      SafetyDemands demands,
      Request request,
      Reporter reporter,
      BooleanSupplier isCancelled) {
    Exploration exploration =
        new Exploration(program, demands.overflows(), request.wantsRanges(), isCancelled);
    VariableRanges ranges = new VariableRanges();
    boolean isComplete = true;
    Valuation valuation = new Valuation(exploration);
    StatementEffects statements = new StatementEffects(program, exploration, valuation);
    List<Verdict> verdicts = new ArrayList<>();
    for (Function function : program.functions()) {
      if (!function.isExported()) {
        continue;
      }
      SafetyContract contract =
          demands.contracts().getOrDefault(function.name(), SafetyContract.NONE);
      List<Diagnostic> errors = new ArrayList<>(contract.faults());
      Verdict verdict = new Verdict(function.name(), false, List.of(), List.of());
      if (errors.isEmpty()) {
        try {
          new ExportProof(function, contract, exploration, valuation)
              .run(statements, pointers(request, function));
        } catch (Refusal refusal) {
          errors.add(refusal.diagnostic());
          isComplete = false;
          // Paths may be left on their way to a label.
          statements = new StatementEffects(program, exploration, valuation);
        }
        errors.addAll(exploration.seen().alarms());
        ranges.addAll(exploration.seen().ranges);
      } else {
        isComplete = false;
      }
      if (errors.isEmpty()) {
        RawAccesses accesses = exploration.seen().accesses;
        verdict = new Verdict(function.name(), true, accesses.ranges(), accesses.unplaced());
      }
      errors.forEach(reporter::report);
      verdicts.add(verdict);
    }
    return new Report(List.copyOf(verdicts), isComplete ? ranges : new VariableRanges());
  }

  private static Set<String> pointers(Request request, Function function) {
    return request
        .pointers()
        .getOrDefault(function.name(), request.pointers().getOrDefault("", Set.of()));
  }
}
