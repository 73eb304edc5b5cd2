package org.loops.dsl.checks.safety;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.AbstractValue;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.checks.safety.domain.Sketch;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Follows a call into its callee, with all that the caller knows. A call whose arguments are only
 * constants and data is analysed once, which is what makes the hundredth Keccak permutation free.
 */
final class CallEffects {
  /** A result that is only known by its range is worth that loss only for a longer call. */
  private static final int STEPS_WORTH_A_LOSS = 200;

  private record Key(String callee, List<Sketch> arguments) {}

  private record Digest(List<Sketch> results, Findings seen) {}

  private final Map<String, Function> functions;
  private final Exploration exploration;
  private final Valuation valuation;
  private final LoopEffects.Blocks blocks;
  private final Map<Key, Digest> digests = new HashMap<>();

  CallEffects(
      Program program, Exploration exploration, Valuation valuation, LoopEffects.Blocks blocks) {
    this.functions = program.functionsByName();
    this.exploration = exploration;
    this.valuation = valuation;
    this.blocks = blocks;
  }

  /** Whether the callee is straight code, which is cheaper to run on each path than a join is. */
  boolean isShort(Statement.Call call) {
    return functions.get(call.callee()).body().stream()
        .allMatch(each -> each instanceof Statement.Assign || each instanceof Statement.Operation);
  }

  /** Gives no path if the callee never returns. */
  List<AbstractState> run(Statement.Call call, AbstractState path) {
    Function callee = functions.get(call.callee());
    List<AbstractValue> arguments = new ArrayList<>();
    for (Variable parameter : callee.parameters()) {
      arguments.add(valuation.valueAt(parameter.type(), call.inputs().get(arguments.size()), path));
    }
    Optional<Key> key =
        sketches(arguments, path.facts())
            .filter(all -> all.stream().allMatch(Sketch::isFaithful))
            .map(all -> new Key(call.callee(), all));
    Optional<List<AbstractValue>> results =
        key.map(digests::get).map(this::replay).or(() -> analyse(callee, key, arguments, path));
    if (results.isEmpty()) {
      return List.of();
    }
    for (int index = 0; index < call.targets().size(); index++) {
      Place target = call.targets().get(index);
      AbstractValue result = results.get().get(index);
      Type type = callee.results().get(index).type();
      valuation.places.write(
          target,
          result instanceof LinearForm word
              ? valuation.widened(word, type, target.type(), path)
              : result,
          path);
    }
    return List.of(path);
  }

  private List<AbstractValue> replay(Digest digest) {
    exploration.seen().addAll(digest.seen());
    return instances(digest.results());
  }

  private Optional<List<AbstractValue>> analyse(
      Function callee, Optional<Key> key, List<AbstractValue> arguments, AbstractState caller) {
    List<AbstractValue> given = key.map(each -> instances(each.arguments())).orElse(arguments);
    List<AbstractState> ends = new ArrayList<>();
    long start = exploration.steps();
    Findings seen = exploration.inCall(() -> ends.addAll(body(callee, given, caller.facts())));
    exploration.seen().addAll(seen);
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    AbstractState end = ends.get(0);
    List<AbstractValue> results = new ArrayList<>();
    callee
        .results()
        .forEach(result -> results.add(valuation.valueAt(result.type(), result.value(), end)));
    caller.learn(end.facts());
    boolean isLong = exploration.steps() - start > STEPS_WORTH_A_LOSS;
    if (key.isPresent()) {
      sketches(results, end.facts())
          .filter(
              all -> all.stream().filter(each -> !each.isFaithful()).count() <= (isLong ? 1 : 0))
          .ifPresent(all -> digests.put(key.get(), new Digest(all, seen)));
    }
    return Optional.of(results);
  }

  /** At most one path, which has only the results, each with a value. */
  private List<AbstractState> body(Function callee, List<AbstractValue> arguments, Facts facts) {
    AbstractState start = new AbstractState(facts);
    for (int index = 0; index < arguments.size(); index++) {
      Variable parameter = callee.parameters().get(index);
      valuation.places.write(parameter.at(parameter.declaration()), arguments.get(index), start);
    }
    List<AbstractState> ends = blocks.run(callee.body(), List.of(start));
    List<Variable> returned = callee.returned();
    for (AbstractState end : ends) {
      callee.results().forEach(result -> valuation.value(result.value(), end));
      end.eraseIf(variable -> !returned.contains(variable));
    }
    List<AbstractState> merged = exploration.merged(ends);
    merged.forEach(exploration::tidy);
    return merged;
  }

  private List<AbstractValue> instances(List<Sketch> sketches) {
    return sketches.stream().map(each -> each.instance(exploration.unknowns)).toList();
  }

  private static Optional<List<Sketch>> sketches(List<AbstractValue> values, Facts facts) {
    List<Sketch> sketches = new ArrayList<>();
    for (AbstractValue value : values) {
      Optional<Sketch> sketch = Sketch.of(value, facts);
      if (sketch.isEmpty()) {
        return Optional.empty();
      }
      sketches.add(sketch.get());
    }
    return Optional.of(sketches);
  }
}
