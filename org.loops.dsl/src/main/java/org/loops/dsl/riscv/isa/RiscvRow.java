package org.loops.dsl.riscv.isa;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.RowBuilder;
import org.loops.dsl.arch.Timing;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * Builds one row. Its operands are written in the order in which they are added. The extension Zkt
 * promises data-independent timing of all but divisions, branches and memory accesses.
 */
final class RiscvRow {
  private final String family;
  private final String description;
  private final RowBuilder row = new RowBuilder(Integer.SIZE, RiscvFeature.I);
  private String suffix = "";
  private String mnemonic;

  RiscvRow(String family, String description) {
    this.family = family;
    this.description = description;
    this.mnemonic = family.toLowerCase(Locale.ROOT);
  }

  RiscvRow sized(String size) {
    suffix = "_" + size;
    return this;
  }

  RiscvRow written(String other) {
    mnemonic = other;
    return this;
  }

  RiscvRow is(Trait trait) {
    row.is(trait);
    return this;
  }

  RiscvRow needs(Feature extension) {
    row.needs(extension);
    return this;
  }

  RiscvRow timed(Timing other) {
    row.timed(other);
    return this;
  }

  RiscvRow out() {
    return out(Integer.SIZE, RiscvKind.REGISTER);
  }

  RiscvRow out(int bits, RiscvKind kind) {
    row.out(row.next(), bits, kind);
    return this;
  }

  /** An input in a register. */
  RiscvRow source(int bits) {
    return in(bits, RiscvKind.REGISTER, RiscvKind.ZERO);
  }

  RiscvRow source() {
    return source(Integer.SIZE);
  }

  RiscvRow in(int bits, RiscvKind... kinds) {
    row.in(row.next(), bits, kinds);
    return this;
  }

  RiscvRow address() {
    row.address(RiscvKind.MEMORY);
    return this;
  }

  /** Of its first input and its last, which may be one. */
  Instruction means(BinaryOperator<Term> result) {
    int bits = row.outputs().get(0).bits();
    return row.build(
        family,
        family + suffix,
        mnemonic,
        description,
        given -> {
          Term word = result.apply(given.get(0), Iterables.getLast(given)).resize(bits, false);
          return new Outcome(List.of(new Outcome.Result(word, Term.TRUE)), List.of());
        });
  }
}
