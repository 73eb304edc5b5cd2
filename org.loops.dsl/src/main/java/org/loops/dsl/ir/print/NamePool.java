package org.loops.dsl.ir.print;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Hands out legal names, each once, and each as close as it can be to the one that is wanted. */
public final class NamePool {
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastSuffix = new HashMap<>();

  /** Tells whether the name was still free. */
  public boolean reserve(String name) {
    return taken.add(name);
  }

  public String take(String wanted) {
    String stem = wanted.replace("]", "").replace(':', '_').replace('[', '_').replace('.', '_');
    String name = stem;
    while (!reserve(name)) {
      name = stem + "_" + lastSuffix.merge(stem, 1, Integer::sum);
    }
    return name;
  }
}
