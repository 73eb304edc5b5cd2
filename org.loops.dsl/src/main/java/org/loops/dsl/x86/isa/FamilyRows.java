package org.loops.dsl.x86.isa;

import java.util.List;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Instruction;

/** The heading of an entry in the table, which stands for one row at each of its sizes. */
record FamilyRows(String name, String description, List<Size> sizes, boolean isDoit) {
  /** Nothing is promised of its timing. */
  static FamilyRows family(String name, String description, List<Size> sizes) {
    return new FamilyRows(name, description, sizes, false);
  }

  /** A family on Intel's list of instructions with data operand independent timing. */
  static FamilyRows doit(String name, String description, List<Size> sizes) {
    return new FamilyRows(name, description, sizes, true);
  }

  Family as(UnaryOperator<Row> definition) {
    return new Family(
        name, description, () -> sizes.stream().map(size -> row(size, definition)).toList());
  }

  private Instruction row(Size size, UnaryOperator<Row> definition) {
    return definition.apply(new Row(name, size).doitIf(isDoit)).build(description);
  }
}
