package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Library;

/**
 * Holds the tables of the 32-bit targets to QEMU. Each form of each row runs as an intrinsic, in a
 * function that takes the inputs from the cells of an array and puts the results behind them.
 */
class EmulatedRowsTest {
  private static final int TRIALS = Integer.getInteger("trials", 24);
  private static final int CELLS = 16;

  private final Random random = new Random(32);

  /** A port of a row, as one kind of operand. An input may be a constant. */
  private record Place(Port port, boolean inMemory, Optional<BigInteger> constant) {
    String text(int cell) {
      String whole = inMemory ? "cells.[:u%d %d]".formatted(port.bits(), 4 * cell) : "x" + cell;
      return constant.map(BigInteger::toString).orElse(port.isBool() ? "b" + cell : whole);
    }

    boolean isWordInRegister() {
      return !port.isBool() && !inMemory && constant.isEmpty();
    }
  }

  /** The inputs, and then the outputs. */
  private record Use(Instruction row, List<Place> places) {
    String function(int number) {
      int count = row.inputs().size();
      StringBuilder before = new StringBuilder();
      StringBuilder after = new StringBuilder();
      List<String> texts = new ArrayList<>();
      for (int cell = 0; cell < places.size(); cell++) {
        Place place = places.get(cell);
        texts.add(place.text(cell));
        before.append("reg u32 x%1$d; reg bool b%1$d;\n".formatted(cell));
        if (cell < count && place.port().isBool()) {
          before.append("b%1$d = cells[%1$d] != 0;\n".formatted(cell));
        } else if (cell < count && place.isWordInRegister()) {
          before.append("x%1$d = cells[%1$d];\n".formatted(cell));
        } else if (place.port().isBool()) {
          after.append("x%1$d = b%1$d ? 1 : 0; cells[%1$d] = x%1$d;\n".formatted(cell));
        } else if (cell >= count && place.isWordInRegister()) {
          after.append("cells[%1$d] = x%1$d;\n".formatted(cell));
        }
      }
      return "export fn f%d(reg ptr u32[%2$d] cells) -> reg ptr u32[%2$d] {\n%s%s = #%s(%s);\n%sreturn cells;\n}\n"
          .replace("%2$d", String.valueOf(CELLS))
          .formatted(
              number,
              before,
              String.join(", ", texts.subList(count, texts.size())),
              row.name(),
              String.join(", ", texts.subList(0, count)),
              after);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "X86_64")
  void qemuDoesWhatEachRowSays(Processor processor) {
    Emulator emulator = Emulator.of(processor.toString());
    List<Instruction> rows =
        processor.target().families().stream().flatMap(family -> family.rows().stream()).toList();
    List<Use> uses = rows.stream().flatMap(this::uses).toList();
    String source =
        IntStream.range(0, uses.size())
            .mapToObj(at -> uses.get(at).function(at))
            .collect(joining());

    assertThat(uses.stream().map(Use::row).distinct().toList()).isEqualTo(rows);
    try (Library library = Compiled.source(source, "-O0", "-arch", emulator.arch()).link()) {
      for (int at = 0; at < uses.size(); at++) {
        for (int trial = 0; trial < TRIALS; trial++) {
          check(library, at, uses.get(at));
        }
      }
    }
  }

  private Stream<Use> uses(Instruction row) {
    return row.forms().stream()
        .flatMap(
            form ->
                Lists.cartesianProduct(
                    Stream.concat(row.inputs().stream(), row.outputs().stream())
                        .map(port -> places(form, port))
                        .toList())
                    .stream())
        .map(places -> new Use(row, places));
  }

  private List<Place> places(Form form, Port port) {
    if (!(port instanceof Port.Explicit explicit)) {
      return List.of(new Place(port, false, Optional.empty()));
    }
    return form.operands().get(explicit.position()).stream()
        .flatMap(
            kind ->
                kind.isImmediate()
                    ? constants(kind, port.bits())
                        .map(each -> new Place(port, false, Optional.of(each)))
                    : Stream.of(new Place(port, kind.isMemory(), Optional.empty())))
        .toList();
  }

  private Stream<BigInteger> constants(Form.Kind kind, int bits) {
    return Stream.generate(() -> value(bits))
        .limit(1000)
        .filter(each -> kind.holds(each, bits))
        .distinct()
        .limit(3);
  }

  /** Small numbers of both signs are the usual counts and constants. */
  private BigInteger value(int bits) {
    BigInteger small = BigInteger.valueOf(random.nextInt() >> random.nextInt(Integer.SIZE));
    return random.nextBoolean()
        ? Specimen.value(bits, random)
        : small.mod(BigInteger.ONE.shiftLeft(bits));
  }

  private void check(Library library, int number, Use use) {
    int count = use.row().inputs().size();
    ByteBuffer cells = ByteBuffer.allocate(4 * CELLS).order(ByteOrder.LITTLE_ENDIAN);
    List<BigInteger> inputs = new ArrayList<>();
    for (Place place : use.places().subList(0, count)) {
      BigInteger word = place.port().isBool() ? new BigInteger(1, random) : value(Integer.SIZE);
      cells.putInt(word.intValue());
      inputs.add(place.constant().orElse(word));
    }
    ByteBuffer found =
        ByteBuffer.wrap(library.call("f" + number, Argument.of(cells.array())).buffer(0))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (Outcome.Result result : use.row().evaluate(inputs).results()) {
      cells.putInt(result.known().map(BigInteger::intValue).orElse(found.getInt(cells.position())));
    }
    assertWithMessage("%s on %s", use.function(number), inputs)
        .that(found.array())
        .isEqualTo(cells.array());
  }
}
