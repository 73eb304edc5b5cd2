package org.loops.dsl.checks.secrets.levels;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Variable;

/** The type of each variable at one point. An array, since inlined code has very many variables. */
public final class LevelState {
  private final List<Variable> variables;
  private final Map<Variable, Integer> numbers;
  private final SecurityType[] types;

  private LevelState(
      List<Variable> variables, Map<Variable, Integer> numbers, SecurityType[] types) {
    this.variables = variables;
    this.numbers = numbers;
    this.types = types;
  }

  /** With all variables public. */
  public static LevelState of(Set<Variable> variables) {
    Map<Variable, Integer> numbers = new HashMap<>();
    variables.forEach(variable -> numbers.put(variable, numbers.size()));
    SecurityType[] types = new SecurityType[variables.size()];
    Arrays.fill(types, SecurityType.PUBLIC);
    return new LevelState(List.copyOf(variables), numbers, types);
  }

  public LevelState copy() {
    return new LevelState(variables, numbers, types.clone());
  }

  public SecurityType get(Variable variable) {
    return types[numbers.get(variable)];
  }

  public void set(Variable variable, SecurityType type) {
    types[numbers.get(variable)] = type;
  }

  @SuppressWarnings("ReferenceEquality")
  public // Most types are shared, and need no comparing.
  void join(LevelState other) {
    for (int index = 0; index < types.length; index++) {
      if (types[index] != other.types[index]) {
        types[index] = types[index].join(other.types[index]);
      }
    }
  }

  /** No path comes here, so this state adds nothing to a join. */
  public void cutOff() {
    Arrays.fill(types, SecurityType.PUBLIC);
  }

  /** After a fence, the processor is on the right path. */
  public void fence() {
    Arrays.setAll(types, index -> types[index].map(Level::sequential));
  }

  /** A store that misses its array may hit anything that is in memory. */
  public void corrupt(Level stored) {
    for (int index = 0; index < types.length; index++) {
      SecurityType type = types[index];
      types[index] =
          switch (variables.get(index).storage()) {
            case STACK, REG_PTR -> type.withContent(type.content().join(stored));
            case STACK_PTR -> type.map(level -> level.join(stored));
            case REG, INLINE, GLOBAL -> type;
          };
    }
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof LevelState other && Arrays.equals(types, other.types);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(types);
  }
}
