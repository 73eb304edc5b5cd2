package org.loops.dsl.frontend.context;

import java.util.Set;
import org.loops.dsl.syntax.ast.Name;

/** What is written as a call, but stands inside an expression and needs no definition. */
public final class Builtins {
  private static final Set<String> PREDICATES = Set.of("is_var_init", "is_arr_init", "is_mem_init");

  private Builtins() {}

  public static boolean contains(Name callee) {
    return isFlagCombination(callee) || isMinOrMax(callee) || isPredicate(callee);
  }

  public static boolean isFlagCombination(Name callee) {
    return FlagCombination.named(callee.getText()).isPresent();
  }

  public static boolean isMinOrMax(Name callee) {
    return callee.getText().equals("min") || callee.getText().equals("max");
  }

  /** These stand only in an {@code assert} or a contract. */
  public static boolean isPredicate(Name callee) {
    return PREDICATES.contains(callee.getText());
  }
}
