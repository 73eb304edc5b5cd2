package org.loops.dsl.validator.tree;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * The keys under which values cross between a caller and a callee. They are the same at each stage
 * of a function, though a stage may take a register array apart, or drop a result.
 */
public final class Ports {
  /** The callee that fills an array, given its address and its length. */
  public static final String RANDOMBYTES = "#randombytes";

  /** A word of what a {@code return} names at that place. */
  private record Result(Span returned, int word) {
    @Override
    public String toString() {
      return "`" + returned.text() + "`";
    }
  }

  private Ports() {}

  /** Of an argument, counted in words from 0. */
  public static Object argument(int index) {
    return "argument " + (index + 1);
  }

  /** Of a result of something external. */
  public static Object output(int index) {
    return "result " + (index + 1);
  }

  /** One for each word of the function's results. */
  public static List<Object> results(Function function) {
    Map<Span, Integer> words = new HashMap<>();
    List<Object> keys = new ArrayList<>();
    for (Function.Result result : function.results()) {
      Span returned = result.value().span();
      for (int cell = 0; cell < count(result.value().variable()); cell++) {
        keys.add(new Result(returned, words.merge(returned, 1, Integer::sum)));
      }
    }
    return keys;
  }

  static int count(Variable variable) {
    return variable.isRegisterArray() ? ((Type.Array) variable.type()).length() : 1;
  }

  /** Whether the row is like a call: a time stamp, or something done to an address. */
  public static boolean isExternal(Instruction row) {
    return row.hasSideEffect() && !(row.inputs().isEmpty() && row.outputs().isEmpty());
  }

  /** The callee for such a row. */
  public static String name(Instruction row) {
    return "#" + row.family();
  }
}
