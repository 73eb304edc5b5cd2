package org.loops.dsl.ir;

import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the callers of export functions must align.
 *
 * @param needed the bytes that the accesses need, by function and then by argument. That is the
 *     name of a parameter, or {@code a[1]} for a pointer in a cell of one
 */
public record ArgumentAlignments(Map<String, Map<String, Integer>> needed) {
  /** A parameter, or one cell of an array that may hold a pointer, such as {@code a[1]}. */
  public record Argument(String parameter, OptionalInt cell) {
    public static Argument of(Variable parameter) {
      return new Argument(parameter.name(), OptionalInt.empty());
    }

    @Override
    public String toString() {
      return cell.isEmpty() ? parameter : parameter + "[" + cell.getAsInt() + "]";
    }
  }

  public static ArgumentAlignments of(Map<String, Map<Argument, Integer>> needed) {
    Map<String, Map<String, Integer>> byName = new TreeMap<>();
    needed.forEach(
        (function, arguments) ->
            arguments.forEach(
                (argument, bytes) ->
                    byName
                        .computeIfAbsent(function, key -> new TreeMap<>())
                        .put(argument.toString(), bytes)));
    return new ArgumentAlignments(byName);
  }

  /** In bytes, and at least what {@code required_alignment} asks. */
  public int of(Function function, Variable parameter) {
    int declared =
        function.site().annotations().requiredAlignment(parameter.name()).orElse(0) / Byte.SIZE;
    return Math.max(declared, neededBy(function).getOrDefault(parameter.name(), 1));
  }

  /** For the pointers in an array that need any, by their indices. */
  public SortedMap<Integer, Integer> ofCells(Function function, Variable parameter) {
    String start = parameter.name() + "[";
    SortedMap<Integer, Integer> cells = new TreeMap<>();
    neededBy(function)
        .forEach(
            (name, bytes) -> {
              if (name.startsWith(start)) {
                cells.put(
                    Integer.valueOf(name.substring(start.length(), name.length() - 1)), bytes);
              }
            });
    return cells;
  }

  private Map<String, Integer> neededBy(Function function) {
    return needed.getOrDefault(function.name(), Map.of());
  }
}
