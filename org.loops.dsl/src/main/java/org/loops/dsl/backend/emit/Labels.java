package org.loops.dsl.backend.emit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Names the functions, blocks and data of one file. Instructions mention only these labels, which
 * no register and no keyword of the assembler can be taken for.
 */
final class Labels {
  private final Platform platform;
  private final Set<String> taken = new HashSet<>();
  private final Map<String, String> functions = new HashMap<>();
  private final Map<String, String> data = new HashMap<>();

  Labels(Platform platform) {
    this.platform = platform;
  }

  String ofFunction(String name) {
    return functions.computeIfAbsent(name, this::fresh);
  }

  String ofDatum(String symbol) {
    return data.computeIfAbsent(symbol, this::fresh);
  }

  /** A label like {@code wanted} that is not yet in use. */
  String fresh(String wanted) {
    StringBuilder stem = new StringBuilder();
    for (char each : wanted.replace("::", ".").toCharArray()) {
      stem.append(each < 128 && (Character.isLetterOrDigit(each) || each == '_') ? each : '.');
    }
    String name = stem.toString();
    for (int copy = 2; !taken.add(name); copy++) {
      name = stem + "_" + copy;
    }
    return platform.label(name);
  }
}
