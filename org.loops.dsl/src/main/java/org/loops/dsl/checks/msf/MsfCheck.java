package org.loops.dsl.checks.msf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;

/** Checks functions, each after its callees, for the compiler or for {@code loopc ct --sct}. */
public final class MsfCheck {
  private final MsfErrors errors;
  private final Map<String, MsfContract> contracts = new HashMap<>();

  /** For {@code loopc ct --sct}, on a program in any form. */
  public MsfCheck(Program program, Reporter reporter) {
    errors = new MsfErrors(new MsfPolicy(/* isChecker= */ true, program.pointer()), reporter);
  }

  /**
   * Gives the functions that may be compiled, as they are. It takes the expanded program, since an
   * {@code inline} argument can decide whether an {@code if} is a branch, which cell {@code m[i]}
   * names, and whether two conditions are the same.
   */
  public static Program check(Program expanded, Reporter reporter) {
    Map<String, MsfContract> contracts = new HashMap<>();
    MsfPolicy policy = new MsfPolicy(/* isChecker= */ false, expanded.pointer());
    return expanded.attemptEach(
        reporter,
        function -> {
          List<MsfRole> parameters = new ArrayList<>();
          for (Variable each : function.parameters()) {
            boolean isData = function.isExported() || !policy.canHold(each);
            parameters.add(isData ? MsfRole.DATA : roleOf(each.annotations()));
          }
          List<MsfRole> results =
              function.results().stream().map(each -> roleOf(each.annotations())).toList();
          MsfFlow flow = new MsfFlow(function, contracts, new MsfErrors(policy, reporter));
          contracts.put(function.name(), flow.contract(parameters, results));
          return function;
        });
  }

  public void add(Function function, List<MsfRole> parameters, List<MsfRole> results) {
    // An msf may not be spilled or returned as data, so a silent run first finds which are msfs.
    List<MsfRole> inferred = new ArrayList<>(Collections.nCopies(parameters.size(), MsfRole.DATA));
    new MsfFlow(function, contracts, new MsfErrors(errors.policy(), new Reporter()))
        .contract(parameters, results)
        .parameters()
        .forEach(index -> inferred.set(index, MsfRole.MSF));
    MsfContract contract = new MsfFlow(function, contracts, errors).contract(inferred, results);
    errors.checkPromise(function, contract.firstBranch());
    contracts.put(function.name(), contract);
  }

  public Map<String, MsfContract> contracts() {
    return contracts;
  }

  private static MsfRole roleOf(Annotations annotations) {
    return annotations.has(KnownAnnotation.MSF) ? MsfRole.MSF : MsfRole.OPEN;
  }
}
