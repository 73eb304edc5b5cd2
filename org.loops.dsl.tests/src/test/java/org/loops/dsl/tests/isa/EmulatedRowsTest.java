package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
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
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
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
  private static final String SETTING_FLAGS =
      """
      reg bool flag0 flag1 flag2 flag3; reg u32 left = cells[14]; reg u32 right = cells[15];
      flag0, flag1, flag2, flag3, _ = #%s(left, right);
      """;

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

  /**
   * The inputs, and then the outputs. Bools come from an addition of the last two cells, which sets
   * all flags at once.
   */
  private record Use(Instruction row, List<Place> places, Optional<Instruction> addition) {
    /** Inputs at one position share a cell, and so does a result in memory with its input. */
    int cell(int place) {
      boolean isOwn = place >= row.inputs().size() && !places.get(place).inMemory();
      return isOwn ? place : Iterables.indexOf(places, places.get(place)::equals);
    }

    /** The flag that an input takes. A condition tests the first. */
    int flag(int place) {
      return places.get(place).port() instanceof Port.InFlag in ? in.flag().number() : 0;
    }

    String function(int number) {
      int count = row.inputs().size();
      StringBuilder before = new StringBuilder();
      StringBuilder after = new StringBuilder();
      List<String> texts = new ArrayList<>();
      addition.ifPresent(add -> before.append(SETTING_FLAGS.formatted(add)));
      for (int cell = 0; cell < places.size(); cell++) {
        Place place = places.get(cell);
        texts.add(place.text(cell(cell)));
        before.append("reg u32 x%1$d; reg bool b%1$d;\n".formatted(cell));
        if (cell < count && place.port().isBool()) {
          before.append("b%d = flag%d;\n".formatted(cell, flag(cell)));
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
    List<Use> uses = rows.stream().flatMap(row -> uses(row, processor.target())).toList();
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

  private Stream<Use> uses(Instruction row, Target target) {
    Optional<Instruction> addition =
        target
            .instructionFor(Idiom.ADD_WITH_FLAGS, Integer.SIZE)
            .filter(any -> row.inputs().stream().anyMatch(Port::isBool));
    return row.forms().stream()
        .flatMap(
            form ->
                Lists.cartesianProduct(
                    Stream.concat(row.inputs().stream(), row.outputs().stream())
                        .map(port -> places(form, port))
                        .toList())
                    .stream())
        .map(places -> new Use(row, places, addition));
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
    List<BigInteger> words = Stream.generate(() -> value(Integer.SIZE)).limit(CELLS).toList();
    words.forEach(word -> cells.putInt(word.intValue()));
    List<BigInteger> inputs = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      Place place = use.places().get(at);
      inputs.add(
          place.port().isBool()
              ? use.addition()
                  .orElseThrow()
                  .evaluate(words.subList(CELLS - 2, CELLS))
                  .results()
                  .get(use.flag(at))
                  .value()
                  .value()
              : place.constant().orElse(words.get(use.cell(at))));
    }
    ByteBuffer found =
        ByteBuffer.wrap(library.call("f" + number, Argument.of(cells.array())).buffer(0))
            .order(ByteOrder.LITTLE_ENDIAN);
    int place = count;
    for (Outcome.Result result : use.row().evaluate(inputs).results()) {
      int at = 4 * use.cell(place);
      int kept = use.places().get(place++).inMemory() ? (int) (-1L << result.value().bits()) : 0;
      cells.putInt(
          at,
          result
              .known()
              .map(word -> word.intValue() | (cells.getInt(at) & kept))
              .orElse(found.getInt(at)));
    }
    assertWithMessage("%s on %s", use.function(number), inputs)
        .that(found.array())
        .isEqualTo(cells.array());
  }
}
