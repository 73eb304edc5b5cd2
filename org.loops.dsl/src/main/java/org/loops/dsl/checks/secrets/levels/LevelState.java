package org.loops.dsl.checks.secrets.levels;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.loops.dsl.ir.Variable;

/** The type of each variable at one point. An array, since inlined code has very many variables. */
public final class LevelState {
  private final Map<Variable, Integer> numbers;
  private final SecurityType[] types;

  private LevelState(Map<Variable, Integer> numbers, SecurityType[] types) {
    this.numbers = numbers;
    this.types = types;
  }

  public static LevelState of(Set<Variable> variables, Function<Variable, SecurityType> initial) {
    Map<Variable, Integer> numbers = new HashMap<>();
    variables.forEach(variable -> numbers.put(variable, numbers.size()));
    return new LevelState(numbers, variables.stream().map(initial).toArray(SecurityType[]::new));
  }

  public LevelState copy() {
    return new LevelState(numbers, types.clone());
  }

  public SecurityType get(Variable variable) {
    return types[numbers.get(variable)];
  }

  public void set(Variable variable, SecurityType type) {
    types[numbers.get(variable)] = type;
  }

  @SuppressWarnings("ReferenceEquality") // Most types are shared, and need no comparing.
  public void join(LevelState other) {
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
    for (Map.Entry<Variable, Integer> each : numbers.entrySet()) {
      SecurityType type = types[each.getValue()];
      types[each.getValue()] =
          switch (each.getKey().storage()) {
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
