package org.loops.dsl.arch;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** An instruction at all of its sizes, the default one first. Rows are built on first use. */
public final class Family {
  private final String name;
  private final String description;
  private final Supplier<List<Instruction>> definition;
  private List<Instruction> rows = List.of();

  public Family(String name, String description, Supplier<List<Instruction>> definition) {
    this.name = name;
    this.description = description;
    this.definition = definition;
  }

  public String name() {
    return name;
  }

  public String description() {
    return description;
  }

  public synchronized List<Instruction> rows() {
    if (rows.isEmpty()) {
      rows = definition.get();
    }
    return rows;
  }

  /** The row of that full name. */
  public Optional<Instruction> row(String fullName) {
    for (Instruction row : rows()) {
      if (row.name().equals(fullName)) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }
}
