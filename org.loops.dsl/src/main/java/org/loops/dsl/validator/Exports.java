package org.loops.dsl.validator;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.tree.Ports;

/**
 * Holds the export functions of a stage to those of the source. A leg compares only the results
 * that its target gives, which is enough for a local function, and too little for C. Trusted.
 */
final class Exports {
  /** A word of so many bits, or an array that goes back into the parameter at that place. */
  private record Result(Object key, int bits, OptionalInt parameter) {}

  private final Map<String, Function> source;
  private final Map<String, Function> target;
  private final Optional<Function> stranger;
  private final int pointerBits;

  /** With addresses, an array is left in its place, and no longer returned. */
  private final boolean returnsArrays;

  Exports(Stages stages, Leg leg) {
    this.source = Maps.uniqueIndex(stages.exports(), Function::name);
    this.target = leg.target(stages).functionsByName();
    this.stranger =
        target.values().stream()
            .filter(each -> each.isExported() && !source.containsKey(each.name()))
            .findFirst();
    this.pointerBits = stages.typed().pointer().bits();
    this.returnsArrays = leg.compareTo(Leg.LAYOUT) < 0;
  }

  void check(Function function) {
    Function wanted = source.get(function.name());
    if (wanted == null) {
      return;
    }
    Function found = target.get(function.name());
    require(found != null && found.isExported(), wanted, "does not export this function");
    stranger.ifPresent(other -> require(false, other, "exports this function too"));
    require(parameters(wanted).equals(parameters(found)), wanted, "takes other arguments");
    List<Result> results = new ArrayList<>(results(wanted));
    results.removeIf(each -> each.parameter().isPresent() && !returnsArrays);
    require(results.equals(results(found)), wanted, "gives other results");
  }

  private List<Integer> parameters(Function function) {
    return function.parameters().stream()
        .flatMap(each -> widths(each, each.type()).stream())
        .toList();
  }

  private List<Result> results(Function function) {
    Iterator<Object> keys = Ports.results(function).iterator();
    List<Result> results = new ArrayList<>();
    for (Function.Result result : function.results()) {
      Variable value = result.value().variable();
      OptionalInt parameter =
          value.isArray() && !value.isRegisterArray()
              ? OptionalInt.of(place(value, function))
              : OptionalInt.empty();
      widths(value, result.type())
          .forEach(bits -> results.add(new Result(keys.next(), bits, parameter)));
    }
    return results;
  }

  /** Counted in words, since a stage may take a register array apart. */
  private int place(Variable array, Function function) {
    return function.parameters().stream()
        .takeWhile(each -> !each.isLifeOfSameAs(array))
        .mapToInt(each -> widths(each, each.type()).size())
        .sum();
  }

  private List<Integer> widths(Variable variable, Type type) {
    if (type instanceof Type.Array array) {
      return variable.isRegisterArray()
          ? Collections.nCopies(array.length(), array.element().bits())
          : List.of(pointerBits);
    }
    return List.of(((Type.Word) type).bits());
  }

  private static void require(boolean holds, Function function, String otherwise) {
    if (!holds) {
      throw new Unproved(Origin.of(function.site()), otherwise);
    }
  }
}
