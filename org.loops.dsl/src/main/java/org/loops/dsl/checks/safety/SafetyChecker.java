package org.loops.dsl.checks.safety;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.ir.safety.ArgumentAlignments;
import org.loops.dsl.ir.safety.ArgumentAlignments.Argument;
import org.loops.dsl.ir.safety.Claim;
import org.loops.dsl.ir.safety.SafetyContract;
import org.loops.dsl.ir.safety.SafetyDemands;

/** Checks each export function of a typed program. */
public final class SafetyChecker {
  /**
   * What is asked besides the verdicts.
   *
   * @param pointers the arguments to prefer as the starts of ranges
   * @param wantsRanges whether to note the range of each variable at each mention
   */
  public record Request(List<SafetyParam> pointers, boolean wantsRanges) {
    public static final Request DEFAULT = new Request(List.of(), false);

    /** An error for each name that the program lacks, at its function or else at {@code start}. */
    public List<Diagnostic> faults(Program program, Span start) {
      return pointers.stream().flatMap(part -> part.faults(program, start).stream()).toList();
    }
  }

  /** The verdicts are in the order of the source. There are no ranges if a run was given up. */
  public record Report(List<Verdict> verdicts, VariableRanges ranges) {
    /** As the command line prints it. */
    public String text() {
      return verdicts.stream().map(Verdict::text).collect(joining());
    }

    public ArgumentAlignments alignments() {
      return new ArgumentAlignments(
          verdicts.stream().collect(toMap(Verdict::function, Verdict::alignments)));
    }
  }

  private final SafetyDemands demands;
  private final Request request;
  private final Exploration exploration;
  private final VariableRanges ranges = new VariableRanges();
  private final StatementEffects statements;
  private boolean isComplete = true;

  private SafetyChecker(
      Program program,
      SafetyDemands demands,
      Request request,
      boolean needsAlignment,
      BooleanSupplier isCancelled) {
    this.demands = demands;
    this.request = request;
    this.exploration =
        new Exploration(
            program, demands.faults(), request.wantsRanges(), needsAlignment, isCancelled);

    this.statements = new StatementEffects(program, exploration);
  }

  /**
   * Reports an error for all that it cannot prove.
   *
   * @param layOut lays out the frames on trial. The check takes each stack array as aligned, and
   *     only a layout shows where one cannot be
   */
  public static Report check(
      Program program,
      SafetyDemands demands,
      Request request,
      Consumer<Reporter> layOut,
      Reporter reporter,
      BooleanSupplier isCancelled) {
    boolean needsAlignment = AlignedAccesses.occurIn(program);
    Reporter trial = new Reporter();
    if (needsAlignment) {
      layOut.accept(trial);
    }
    List<Diagnostic> misplaced =
        trial.diagnostics().stream().filter(each -> each.code() == Code.MAY_BE_MISALIGNED).toList();
    SafetyChecker checker =
        new SafetyChecker(program, demands.with(misplaced), request, needsAlignment, isCancelled);
    List<Verdict> verdicts = new ArrayList<>();
    for (Function function : program.functions()) {
      if (function.isExported()) {
        verdicts.add(checker.check(function, reporter));
      }
    }
    return new Report(
        List.copyOf(verdicts), checker.isComplete ? checker.ranges : new VariableRanges());
  }

  /**
   * The alignments that a check would presume of the arguments, for the header and the export
   * information. It raises no alarm, and reports only a function that it cannot follow to its end.
   */
  public static ArgumentAlignments alignments(
      Program program, SafetyDemands demands, Reporter reporter, BooleanSupplier isCancelled) {
    Map<String, Map<Argument, Integer>> needs = new HashMap<>();
    if (AlignedAccesses.occurIn(program)) {
      SafetyChecker checker =
          new SafetyChecker(program, demands, Request.DEFAULT, true, isCancelled);
      for (Function function : program.functions()) {
        if (function.isExported()) {
          SafetyContract contract = checker.contractOf(function);
          checker.explore(
              function, contract.faults().isEmpty() ? contract : SafetyContract.NONE, reporter);
          needs.put(function.name(), checker.exploration.findings().alignments());
        }
      }
    }
    return new ArgumentAlignments(needs);
  }

  /**
   * Whether a function writes each byte of an array parameter that it returns, and reads none
   * before it has written it, for all arguments on which it ends.
   */
  public static boolean overwrites(
      Program program, Function function, Variable array, BooleanSupplier isCancelled) {
    Span span = array.declaration();
    Expr bytes = Values.integer(BigInteger.valueOf(((Type.Array) array.type()).bytes()));
    List<Variable> results = function.returned().stream().map(Variable::copy).toList();
    Place.Var result = results.get(function.returned().indexOf(array)).at(span);
    Claim isFilled = new Claim.HasValues(result, Values.integer(BigInteger.ZERO), bytes, span);
    SafetyChecker checker =
        new SafetyChecker(
            program, new SafetyDemands(Map.of(), List.of()), Request.DEFAULT, false, isCancelled);
    SafetyContract contract = new SafetyContract(List.of(), List.of(isFilled), results, List.of());
    return checker.explore(function, contract, new Reporter())
        && checker.exploration.findings().alarms().stream()
            .allMatch(alarm -> alarm.code() == Code.MAY_NOT_END);
  }

  private SafetyContract contractOf(Function function) {
    return demands.contracts().getOrDefault(function.name(), SafetyContract.NONE);
  }

  private Verdict check(Function function, Reporter reporter) {
    SafetyContract contract = contractOf(function);
    if (!contract.faults().isEmpty()) {
      contract.faults().forEach(reporter::report);
      isComplete = false;
      return new Verdict(function.name(), false, List.of(), Map.of());
    }
    boolean isExplored = explore(function, contract, reporter);
    Findings findings = exploration.findings();
    findings.alarms().forEach(reporter::report);
    ranges.addAll(findings.ranges);
    boolean isSafe = isExplored && findings.alarms().isEmpty();
    return new Verdict(
        function.name(),
        isSafe,
        isSafe ? findings.accesses.ranges(exploration.unknowns.small()) : List.of(),
        findings.alignments());
  }

  /** Tells whether it came to the end, and else reports why not. */
  private boolean explore(Function function, SafetyContract contract, Reporter reporter) {
    try {
      new ExportProof(function, contract, exploration, statements).run(pointers(function));
      return true;
    } catch (Refusal refusal) {
      reporter.report(refusal.diagnostic());
      isComplete = false;

      return false;
    }
  }

  private Set<String> pointers(Function function) {
    return request.pointers().stream()
        .filter(part -> part.holdsFor(function))
        .flatMap(part -> part.pointers().stream())
        .collect(toSet());
  }
}
