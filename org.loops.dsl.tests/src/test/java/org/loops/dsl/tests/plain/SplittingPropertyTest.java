package org.loops.dsl.tests.plain;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.Product;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** Random statements through {@code --emit=jasmin}. {@code -Dstatements=N} tries more. */
class SplittingPropertyTest {
  private static final int STATEMENTS = Integer.getInteger("statements", 300);

  private final Dice dice = new Dice(Long.getLong("seed", 0));
  private final List<String> functions =
      IntStream.range(0, STATEMENTS)
          .mapToObj(at -> new RandomStatement(dice).function("f" + at))
          .toList();

  @Test
  void theStepsNeedNoScratchRegisterAndGiveTheSameResults() {
    Compiled source = Compiled.source(RandomStatement.program(functions));
    Compiled plain = source.roundTrip("--strict");
    try (Library library = plain.link()) {
      IntStream.range(0, STATEMENTS).forEach(at -> compare(at, source, library));
    }
  }

  @Test
  void jasmincTakesTheStepsAndNothingThatItTakesIsSplit() {
    JasminTools.assumePresent();
    List<String> faults = new ArrayList<>();
    int taken = 0;
    for (int at = 0; at < STATEMENTS; at++) {
      String text = RandomStatement.program(List.of(functions.get(at)));
      Compiled source = Compiled.source(text, "--emit=jasmin");
      String plain = source.product(Product.JASMIN);
      Tools.Finished direct = JasminTools.jasminc(text);
      Tools.Finished emitted = JasminTools.jasminc(plain);
      taken += direct.status() == 0 ? 1 : 0;
      if (emitted.status() != 0 || (direct.status() == 0 && !direct.equals(emitted))) {
        faults.add(
            functions.get(at)
                + plain
                + (emitted.status() == 0 ? "has other instructions" : emitted.output()));
        continue;
      }
      try (Library library =
          new Library(source.result().source().program(), emitted.output(), false)) {
        compare(at, source, library);
      }
    }
    assertWithMessage("%s", String.join("\n\n", faults)).that(faults.size()).isEqualTo(0);
    assertThat(taken).isIn(Range.closed(STATEMENTS / 10, STATEMENTS / 2));
  }

  private void compare(int at, Compiled source, Library library) {
    Interpreted reference = new Interpreted(source.result().source().program());
    for (int trial = 0; trial < 4; trial++) {
      byte[] memory = new byte[RandomStatement.MEMORY_BYTES];
      for (int index = 0; index < memory.length; index++) {
        // Once all bytes are the same, so that tests for equality can hold.
        memory[index] = (byte) (trial == 0 ? 0x85 : dice.below(256));
      }
      Argument buffer = Argument.of(memory);
      assertWithMessage("%s", functions.get(at))
          .that(library.call("f" + at, buffer))
          .isEqualTo(reference.call("f" + at, List.of(buffer)));
    }
  }
}
