package org.loops.dsl.backend.debug;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * A function, or the code that one call has been inlined as, with the addresses that it covers and
 * the locations that its variables have there. An address is an expression for the assembler.
 */
final class DebugScope {
  record Range(String from, String to) {}

  record Stay(Range range, DebugLocation location) {}

  /** A debugger goes by names, so variables that agree in this are one to it. */
  record Name(String name, Type type) {
    static Name of(Variable variable) {
      return new Name(variable.name(), variable.type());
    }
  }

  final SourceFunction source;
  final List<Range> ranges = new ArrayList<>();
  final ListMultimap<Name, Stay> stays = ArrayListMultimap.create();

  /** By the spans of their calls. */
  final Map<Span, DebugScope> inlined = new LinkedHashMap<>();

  DebugScope(SourceFunction source) {
    this.source = source;
  }

  /**
   * Adds a range, which starts where the last one of its function ends.
   *
   * @param places the calls that lead to its statement from here, and then that statement
   * @param passed the parameters that are located as the caller's variables are
   */
  void add(
      Range range,
      List<Span> places,
      Map<Declared, DebugLocation> located,
      Map<Variable, DebugLocation> passed) {
    int last = ranges.size() - 1;
    if (last >= 0 && ranges.get(last).to().equals(range.from())) {
      ranges.set(last, new Range(ranges.get(last).from(), range.to()));
    } else {
      ranges.add(range);
    }
    Span place = places.get(0);
    Map<Variable, DebugLocation> own = new HashMap<>(passed);
    for (Declared each : located.keySet()) {
      source
          .variable(each)
          .ifPresent(variable -> own.computeIfAbsent(variable, any -> locate(variable, located)));
    }
    own.keySet().removeIf(variable -> !source.shows(variable, place));
    own.forEach((variable, location) -> stay(Name.of(variable), range, location));

    Optional<SourceFunction.Call> call =
        places.size() > 1 ? source.callAt(place) : Optional.empty();
    if (call.isPresent()) {
      Map<Variable, DebugLocation> arguments = new HashMap<>();
      call.get()
          .arguments()
          .forEach(
              (parameter, argument) ->
                  arguments.compute(parameter, (any, none) -> own.get(argument)));
      inlined
          .computeIfAbsent(place, any -> new DebugScope(call.get().callee()))
          .add(
              range,
              places.subList(1, places.size()),
              source.isInVectorLoop(place) ? Map.of() : located,
              arguments);
    }
  }

  private static DebugLocation locate(Variable variable, Map<Declared, DebugLocation> located) {
    Declared whole = Declared.of(variable);
    if (!variable.isRegisterArray()) {
      return located.get(whole);
    }
    return new DebugLocation.InCells(
        IntStream.range(0, ((Type.Array) variable.type()).length())
            .mapToObj(index -> Optional.ofNullable(located.get(whole.cell(index))))
            .toList());
  }

  private void stay(Name name, Range range, DebugLocation location) {
    List<Stay> earlier = stays.get(name);
    Stay last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
    if (last != null
        && last.range().to().equals(range.from())
        && last.location().equals(location)) {
      earlier.set(
          earlier.size() - 1, new Stay(new Range(last.range().from(), range.to()), location));
    } else {
      earlier.add(new Stay(range, location));
    }
  }
}
