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

/** The two ways into this package: one for the compiler, and one for {@code loopc ct --sct}. */
public final class MsfCheck {
  private MsfCheck() {}

  /**
   * Gives the functions that may be compiled, as they are. It takes the expanded program, since an
   * {@code inline} argument can decide whether an {@code if} is a branch, which cell {@code m[i]}
   * names, and whether two conditions are the same.
   */
  public static Program check(Program expanded, Reporter reporter) {
    Map<String, MsfContract> contracts = new HashMap<>();
    MsfErrors errors = new MsfErrors(MsfPolicy.COMPILER, reporter);
    return expanded.attemptEach(
        reporter,
        function -> {
          List<MsfRole> parameters =
              function.parameters().stream()
                  .map(
                      each ->
                          function.isExported() || !MsfPolicy.COMPILER.canHold(each)
                              ? MsfRole.DATA
                              : roleOf(each.annotations()))
                  .toList();
          List<MsfRole> results =
              function.results().stream().map(each -> roleOf(each.annotations())).toList();
          MsfFlow flow = new MsfFlow(function, MsfPolicy.COMPILER, contracts, errors);
          contracts.put(function.name(), flow.contract(parameters, results));
          return function;
        });
  }

  /** Holds a function in any form to the rules of {@code loopc ct --sct}. */
  public static MsfContract checkExact(
      Function function,
      List<MsfRole> parameters,
      List<MsfRole> results,
      Map<String, MsfContract> callees,
      Reporter reporter) {
    // An msf may not be spilled or returned as data, so a silent run first finds which are msfs.
    MsfErrors silent = new MsfErrors(MsfPolicy.CHECKER, new Reporter());
    List<MsfRole> inferred = new ArrayList<>(Collections.nCopies(parameters.size(), MsfRole.DATA));
    new MsfFlow(function, MsfPolicy.CHECKER, callees, silent)
        .contract(parameters, results)
        .parameters()
        .forEach(index -> inferred.set(index, MsfRole.MSF));
    MsfErrors errors = new MsfErrors(MsfPolicy.CHECKER, reporter);
    MsfContract contract =
        new MsfFlow(function, MsfPolicy.CHECKER, callees, errors).contract(inferred, results);
    errors.checkPromise(function, contract.firstBranch());
    return contract;
  }

  private static MsfRole roleOf(Annotations annotations) {
    return annotations.has(KnownAnnotation.MSF) ? MsfRole.MSF : MsfRole.OPEN;
  }
}
