package org.loops.dsl.checks.safety;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Placement;
import org.loops.dsl.checks.safety.domain.ValueSummary;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Analyses a callee with the values that the caller passes. If those are only constants and arrays
 * of unconstrained data, the outcome is cached, so a hundred Keccak permutations cost as much as
 * one.
 */
final class CallEffects {
  /** Caching reduces a word result to its range, which pays only for a call of more steps. */
  private static final int STEPS_WORTH_A_LOSS = 200;

  private record Key(String callee, List<ValueSummary> arguments) {}

  private record Summary(List<ValueSummary> results, Findings findings) {}

  private record Return(List<AbstractValue> results, Facts facts) {}

  private final Map<String, Function> functions;
  private final Exploration exploration;
  private final StatementEffects statements;
  private final Map<Key, Summary> cache = new HashMap<>();

  CallEffects(Program program, Exploration exploration, StatementEffects statements) {
    this.functions = program.functionsByName();
    this.exploration = exploration;
    this.statements = statements;
  }

  /** Straight-line code is cheaper to run on each path than the paths are to join. */
  boolean isShort(Statement.Call call) {
    return isStraightLine(functions.get(call.callee()));
  }

  private static boolean isStraightLine(Function function) {
    return function.body().stream()
        .allMatch(each -> each instanceof Statement.Assign || each instanceof Statement.Operation);
  }

  /** Gives no path if the callee never returns. */
  List<AbstractState> run(Statement.Call call, AbstractState path) {
    Function callee = functions.get(call.callee());
    List<AbstractValue> arguments = new ArrayList<>();
    for (Variable parameter : callee.parameters()) {
      AbstractValue value =
          exploration.on(path).valueAt(parameter.type(), call.inputs().get(arguments.size()));
      // Without aligned accesses, an array's placement would only defeat the cache.
      arguments.add(
          value instanceof AbstractArray array && !exploration.needsAlignment
              ? array.with(Placement.ANYWHERE)
              : value);
    }
    Optional<Key> key =
        summaries(arguments, path.facts())
            .filter(all -> all.stream().allMatch(ValueSummary::isLossless))
            .map(all -> new Key(call.callee(), all));
    Optional<Summary> cached = key.map(cache::get);
    cached.ifPresent(known -> exploration.findings().addAll(known.findings()));
    List<Return> returns =
        cached
            .map(known -> List.of(new Return(instances(known.results()), path.facts())))
            .orElseGet(() -> analyse(callee, key, arguments, path.facts()));
    List<AbstractState> paths = new ArrayList<>();
    for (Return end : returns) {
      AbstractState after = returns.size() == 1 ? path : path.fork(end.facts());
      after.learn(end.facts());
      PlaceAccess places = exploration.on(after).places();
      for (int at = 0; at < call.targets().size(); at++) {
        places.receive(
            call.targets().get(at), end.results().get(at), callee.results().get(at).type());
      }
      paths.add(after);
    }
    return paths;
  }

  private List<Return> analyse(
      Function callee, Optional<Key> key, List<AbstractValue> arguments, Facts facts) {
    List<AbstractValue> given = key.map(each -> instances(each.arguments())).orElse(arguments);
    List<Return> returns = new ArrayList<>();
    long start = exploration.steps();
    Findings findings = exploration.inCall(() -> returns.addAll(body(callee, given, facts)));
    exploration.findings().addAll(findings);
    int losses = exploration.steps() - start > STEPS_WORTH_A_LOSS ? 1 : 0;
    if (key.isPresent() && returns.size() == 1 && findings.accesses.isEmpty()) {
      summaries(returns.get(0).results(), returns.get(0).facts())
          .filter(all -> all.stream().filter(each -> !each.isLossless()).count() <= losses)
          .ifPresent(all -> cache.put(key.get(), new Summary(all, findings)));
    }
    return returns;
  }

  /** Joins the callee's paths. In straight-line code, it joins only those whose bools agree. */
  private List<Return> body(Function callee, List<AbstractValue> arguments, Facts facts) {
    AbstractState start = new AbstractState(facts);
    List<Place> parameters =
        Lists.transform(callee.parameters(), each -> each.at(each.declaration()));
    exploration.on(start).places().write(parameters, arguments);
    List<AbstractState> ends = statements.run(callee.body(), List.of(start));
    List<Variable> returned = callee.returned();
    for (AbstractState end : ends) {
      exploration.on(end).results(callee); // Raises the alarm if a result has no value.
      end.eraseIf(variable -> !returned.contains(variable));
    }
    List<Return> returns = new ArrayList<>();
    for (AbstractState end :
        isStraightLine(callee) ? exploration.mergedByBools(ends) : exploration.merged(ends)) {
      exploration.dropDeadFacts(end);
      returns.add(new Return(exploration.on(end).results(callee), end.facts()));
    }
    return returns;
  }

  private List<AbstractValue> instances(List<ValueSummary> summaries) {
    return summaries.stream().map(each -> each.instance(exploration.unknowns)).toList();
  }

  private static Optional<List<ValueSummary>> summaries(List<AbstractValue> values, Facts facts) {
    List<ValueSummary> summaries = new ArrayList<>();
    for (AbstractValue value : values) {
      Optional<ValueSummary> summary = ValueSummary.of(value, facts);
      if (summary.isEmpty()) {
        return Optional.empty();
      }
      summaries.add(summary.get());
    }
    return Optional.of(summaries);
  }
}
