package org.loops.dsl.checks.safety;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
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

  private final Program program;
  private final SafetyDemands demands;
  private final Request request;
  private final Exploration exploration;
  private final Valuation valuation;
  private final VariableRanges ranges = new VariableRanges();
  private StatementEffects statements;
  private boolean isComplete = true;

  private SafetyChecker(
      Program program, SafetyDemands demands, Request request, BooleanSupplier isCancelled) {
    this.program = program;
    this.demands = demands;
    this.request = request;
    this.exploration =
        new Exploration(program, demands.overflows(), request.wantsRanges(), isCancelled);
    this.valuation = new Valuation(exploration);
    this.statements = new StatementEffects(program, exploration, valuation);
  }

  /** Reports an error for all that it cannot prove. */
  public static Report check(
      Program program,
      SafetyDemands demands,
      Request request,
      Reporter reporter,
      BooleanSupplier isCancelled) {
    SafetyChecker checker = new SafetyChecker(program, demands, request, isCancelled);
    List<Verdict> verdicts = new ArrayList<>();
    for (Function function : program.functions()) {
      if (function.isExported()) {
        verdicts.add(checker.check(function, reporter));
      }
    }
    return new Report(
        List.copyOf(verdicts), checker.isComplete ? checker.ranges : new VariableRanges());
  }

  private Verdict check(Function function, Reporter reporter) {
    SafetyContract contract =
        demands.contracts().getOrDefault(function.name(), SafetyContract.NONE);
    Verdict unproved = new Verdict(function.name(), false, List.of(), List.of());
    if (!contract.faults().isEmpty()) {
      contract.faults().forEach(reporter::report);
      isComplete = false;
      return unproved;
    }
    try {
      new ExportProof(function, contract, exploration, valuation)
          .run(statements, pointers(function));
      Findings seen = exploration.seen();
      ranges.addAll(seen.ranges);
      return seen.alarms().isEmpty()
          ? new Verdict(function.name(), true, seen.accesses.ranges(), seen.accesses.unplaced())
          : unproved;
    } catch (Refusal refusal) {
      reporter.report(refusal.diagnostic());
      isComplete = false;
      // The old one may have paths left that are on their way to a label.
      statements = new StatementEffects(program, exploration, valuation);
      return unproved;
    } finally {
      exploration.seen().alarms().forEach(reporter::report);
    }
  }

  private Set<String> pointers(Function function) {
    Map<String, Set<String>> named = request.pointers();
    return named.getOrDefault(function.name(), named.getOrDefault("", Set.of()));
  }
}
