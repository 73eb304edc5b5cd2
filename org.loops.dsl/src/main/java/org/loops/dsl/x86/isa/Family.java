package org.loops.dsl.x86.isa;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An instruction at all of its sizes, the default one first. Rows are built on first use. */
public final class Family {
  private final String name;
  private final String description;
  private final List<Size> sizes;
  private final UnaryOperator<Row> definition;
  private List<Instruction> rows = List.of();

  Family(String name, String description, List<Size> sizes, UnaryOperator<Row> definition) {
    this.name = name;
    this.description = description;
    this.sizes = sizes;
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
      List<Instruction> built = new ArrayList<>();
      for (Size size : sizes) {
        built.add(definition.apply(new Row(name, size)).build(description));
      }
      rows = List.copyOf(built);
    }
    return rows;
  }

  /** The row of that full name. */
  Optional<Instruction> row(String fullName) {
    for (Instruction row : rows()) {
      if (row.name().equals(fullName)) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }
}
