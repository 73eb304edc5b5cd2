package org.loops.dsl.arm.isa;

import com.google.common.base.Preconditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.RowBuilder;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * One row of an operation, such as {@code ADDScc_LSL}. Jasmin names those without a shift, and
 * writes the shift in the argument.
 *
 * @param setsFlags whether it has the suffix {@code S}
 */
public record Variant(
    ArmOperation operation, boolean setsFlags, boolean isConditional, Optional<Shift> shift) {
  private static final Map<Variant, Instruction> ROWS = new ConcurrentHashMap<>();
  private static final Map<Instruction, Variant> VARIANTS = new ConcurrentHashMap<>();

  /** Empty for a jump and for a {@link Transfer}. */
  public static Optional<Variant> of(Instruction row) {
    return Optional.ofNullable(VARIANTS.get(row));
  }

  /** All that an operation has, the plain one first. */
  public static List<Variant> allOf(ArmOperation operation) {
    return Stream.of(operation.plain())
        .flatMap(each -> Stream.of(each, each.conditional()))
        .flatMap(each -> Stream.of(each, each.withFlags()))
        .flatMap(
            each -> Stream.concat(Stream.of(each), Stream.of(Shift.values()).map(each::shifted)))
        .filter(Variant::exists)
        .toList();
  }

  public Variant of(ArmOperation other) {
    return new Variant(other, setsFlags, isConditional, shift);
  }

  public Variant withFlags() {
    return new Variant(operation, true, isConditional, shift);
  }

  public Variant conditional() {
    return new Variant(operation, setsFlags, true, shift);
  }

  public Variant shifted(Shift how) {
    return new Variant(operation, setsFlags, isConditional, Optional.of(how));
  }

  /** {@code MULS} has only the encoding of 16 bits, which sets no flag in an IT block. */
  public boolean exists() {
    boolean takesSuffix =
        !operation.flags().isEmpty()
            && operation.layout() != Layout.COMPARISON
            && !(operation == ArmOperation.MUL && isConditional);
    return (takesSuffix || !setsFlags) && (operation.takesShift() || shift.isEmpty());
  }

  public Instruction row() {
    return ROWS.computeIfAbsent(this, Variant::build);
  }

  private Instruction build() {
    Preconditions.checkState(exists(), "there is no %s", this);
    RowBuilder row = Arm.row();
    if (setsFlags || operation.layout() == Layout.COMPARISON) {
      operation.flags().forEach(flag -> row.out(new Port.InFlag(flag)));
    }
    operation.layout().addPorts(row, this);
    List<Port> outputs = row.outputs();
    if (isConditional) {
      row.in(new Port.Tested());
      outputs.forEach(row::in);
    } else if (operation.isCommutative() && shift.isEmpty()) {
      row.is(Instruction.Trait.COMMUTATIVE);
    }
    if (shift.isEmpty() && operation.isShorterInPlace()) {
      row.is(Instruction.Trait.SHRINKS_IN_PLACE);
    }
    row.timed(operation.timing());
    String stem = operation + (setsFlags ? "S" : "");
    Instruction built =
        row.build(
            operation.name(),
            stem + (isConditional ? "cc" : "") + shift.map(how -> "_" + how).orElse(""),
            stem.toLowerCase(Locale.ROOT),
            operation.description(),
            given -> new Outcome(results(given, outputs.size()), List.of()));
    VARIANTS.put(built, this);
    return built;
  }

  private List<Outcome.Result> results(List<Term> given, int count) {
    int own = given.size() - (isConditional ? count + 1 : 0);
    List<Term> inputs = new ArrayList<>(given.subList(0, own));
    if (shift.isPresent()) {
      int at = operation.layout() == Layout.MOVE ? 0 : 1;
      Term by = inputs.remove(at + 1);
      inputs.set(at, shift.get().apply(inputs.get(at), by));
    }
    List<Outcome.Result> all = new ArmMeanings(operation, inputs).results();
    List<Outcome.Result> results = new ArrayList<>(all.subList(all.size() - count, all.size()));
    for (int at = 0; isConditional && at < count; at++) {
      Term holds = given.get(own);
      Outcome.Result result = results.get(at);
      results.set(
          at,
          new Outcome.Result(
              holds.select(result.value(), given.get(own + 1 + at)),
              result.defined().or(holds.not())));
    }
    return results;
  }
}
