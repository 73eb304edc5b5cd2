package org.loops.dsl.ir.safety;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Variable;

/**
 * What the callers of export functions must align.
 *
 * @param needed the bytes that the accesses need, by function and then by argument
 */
public record ArgumentAlignments(Map<String, Map<Argument, Integer>> needed) {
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

  /** In bytes, and at least what {@code required_alignment} asks. */
  public int of(Function function, Variable parameter) {
    int declared =
        function.site().annotations().requiredAlignment(parameter.name()).orElse(0) / Byte.SIZE;
    return Math.max(declared, neededBy(function).getOrDefault(Argument.of(parameter), 1));
  }

  /** For the pointers in an array that need any, by their indices. */
  public SortedMap<Integer, Integer> ofCells(Function function, Variable parameter) {
    SortedMap<Integer, Integer> cells = new TreeMap<>();
    Maps.filterKeys(neededBy(function), argument -> argument.parameter().equals(parameter.name()))
        .forEach((argument, bytes) -> argument.cell().ifPresent(index -> cells.put(index, bytes)));
    return cells;
  }

  private Map<Argument, Integer> neededBy(Function function) {
    return needed.getOrDefault(function.name(), Map.of());
  }
}
