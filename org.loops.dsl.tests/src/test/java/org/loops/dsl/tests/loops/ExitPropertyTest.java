package org.loops.dsl.tests.loops;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Dice;
import org.loops.dsl.tests.harness.Invocation;
import org.loops.dsl.tests.harness.JasminTools;
import org.loops.dsl.tests.harness.Tools;

/** {@code break}, {@code continue} and {@code #[update_msf]} in nested loops of every kind. */
class ExitPropertyTest {
  private static final int SAMPLES = 30;
  private static final Path HARDENED = Tools.RESOURCES.resolve("programs/loops/hardened");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void exitsLeadWhereTheModelSays(boolean hardened) {
    Property.check(SAMPLES, dice -> sample(new RandomNest(dice, hardened), dice));
  }

  private static Property.Sample sample(RandomNest nest, Dice dice) {
    List<Property.Trial> trials = new ArrayList<>();
    for (long n = 0; n < 5; n++) {
      long hash = dice.bits(Long.SIZE).longValue();
      BigInteger result = new BigInteger(Long.toUnsignedString(nest.result(hash, n)));
      trials.add(new Property.Trial(List.of(Argument.of(hash), Argument.of(n)), List.of(result)));
    }
    return new Property.Sample(nest.source(), trials);
  }

  @Test
  void hardenedLoopsPassJasminsCheckWithOneFence() {
    JasminTools.assumePresent();
    hardenedSources().forEach(ExitPropertyTest::checkHardened);
  }

  @Test
  void hardenedLoopsPassOurCheck() {
    Path file = Tools.directory().resolve("hardened.jazz");
    for (String source : hardenedSources()) {
      Invocation check = Invocation.of("ct", "--sct", "--source-only", Tools.write(file, source));
      assertWithMessage("%s\n%s", check.err(), source).that(check.status()).isEqualTo(0);
    }
  }

  private static List<String> hardenedSources() {
    Stream<String> generated =
        LongStream.range(0, (long) Property.BATCHES * SAMPLES)
            .mapToObj(seed -> new RandomNest(new Dice(seed * 7919), true).source());
    Stream<String> written =
        Tools.filesUnder(HARDENED, ".jazz").stream()
            .filter(file -> file.getParent().equals(HARDENED))
            .map(Tools::read);
    return Stream.concat(generated, written).toList();
  }

  private static void checkHardened(String source) {
    Compiled compiled = Compiled.source(source);
    String text = compiled.plainJasmin();
    Tools.Finished checked = JasminTools.run("jasmin-ct", text, "--sct");

    assertWithMessage("%s\n%s", checked.output(), text).that(checked.status()).isEqualTo(0);
    assertThat(compiled.mnemonics().stream().filter("lfence"::equals).count())
        .isEqualTo(compiled.result().compiled().size());
  }

  /** The check above can fail. */
  @Test
  void aLoopWithoutTheAnnotationFailsIt() {
    JasminTools.assumePresent();
    String source = Tools.read(HARDENED.resolve("loops.jazz"));
    String bare = source.replace("#[update_msf=ms] if", "if");

    assertThat(JasminTools.run("jasmin-ct", Compiled.source(bare).plainJasmin(), "--sct").status())
        .isEqualTo(1);
  }
}
