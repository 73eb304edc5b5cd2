package org.loops.dsl.tests.bits;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.bits.RandomPattern.Item;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Outcome;

/**
 * Random patterns of 1 to 40 bytes against {@link RandomPattern}'s model. Every buffer touches an
 * unmapped page, once at each end. {@code -Dbatches=N} tries more seeds.
 */
class PatternPropertyTest {
  private static final int BATCHES = Integer.getInteger("batches", 1);
  private static final int LONGEST = 40;
  private static final int TRIALS = 4;
  private static final int VECTORS = 60;
  private static final Set<Item> BUILT = EnumSet.of(Item.REGISTER, Item.CONSTANT);

  /** Where the stream is: how the functions declare it, and how their patterns name it. */
  private enum Carrier {
    ARRAY,
    SLICE,
    ADDRESS,
    WORD;

    String name(int bytes) {
      return switch (this) {
        case ARRAY -> "s";
        case SLICE -> "s[zero:" + bytes + "]";
        case ADDRESS -> "[s + zero]";
        case WORD -> "s[:u" + 8 * bytes + " 0]";
      };
    }
  }

  /** Functions named after one pattern, and the calls that test them. */
  private record Sample(String source, Consumer<Library> check) {}

  @Test
  void matchingAgreesWithTheModel() {
    check(PatternPropertyTest::matching);
  }

  @Test
  void constructionAgreesWithTheModelAndMatchingUndoesIt() {
    check(
        (name, carrier, bytes, random) ->
            roundTrip(name, carrier, RandomPattern.of(random, bytes, BUILT), random));
  }

  @Test
  void vectorsOfLanesAgreeWithTheModel() {
    for (int seed = 0; seed < BATCHES; seed++) {
      Random random = new Random(seed);
      List<Sample> samples = new ArrayList<>();
      while (samples.size() < VECTORS) {
        RandomPattern pattern = RandomPattern.ofLanes(random, 16 << random.nextInt(2), BUILT);
        samples.add(roundTrip("f" + samples.size(), Carrier.WORD, pattern, random));
      }
      check(samples);
    }
  }

  private interface Generator {
    Sample sample(String name, Carrier carrier, int bytes, Random random);
  }

  private static void check(Generator generator) {
    for (int seed = 0; seed < BATCHES; seed++) {
      Random random = new Random(seed);
      List<Sample> samples = new ArrayList<>();
      for (Carrier carrier : Carrier.values()) {
        for (int size = 1; size <= LONGEST; size++) {
          int bytes = carrier == Carrier.WORD ? 1 << (size % 6) : size;
          samples.add(generator.sample("f" + samples.size(), carrier, bytes, random));
        }
      }
      check(samples);
    }
  }

  private static void check(List<Sample> samples) {
    Compiled compiled =
        Compiled.source(samples.stream().map(Sample::source).collect(Collectors.joining()), "-wea");
    Compiled plain = compiled.roundTrip("--strict");
    assertThat(compiled.messages()).isEmpty();
    assertThat(plain.messages()).isEmpty();
    for (Compiled variant : List.of(compiled, compiled.with("-O0"), plain)) {
      run(samples, variant);
    }
  }

  private static void run(List<Sample> samples, Compiled variant) {
    try (Library library = variant.link()) {
      for (Sample sample : samples) {
        try {
          sample.check().accept(library);
        } catch (AssertionError failure) {
          throw new AssertionError(
              "under " + variant.flags() + "\n" + sample.source() + failure.getMessage(), failure);
        }
      }
    }
  }

  private static Sample matching(String name, Carrier carrier, int bytes, Random random) {
    boolean conditional = random.nextBoolean();
    RandomPattern pattern =
        RandomPattern.of(
            random,
            bytes,
            conditional ? EnumSet.allOf(Item.class) : EnumSet.of(Item.REGISTER, Item.SKIPPED));
    long seed = random.nextLong();
    return new Sample(
        matcher(name, carrier, pattern, conditional),
        library -> {
          Random inputs = new Random(seed);
          for (int trial = 0; trial < TRIALS; trial++) {
            byte[] stream = pattern.build(bytes(pattern.valueBytes(), inputs));
            stream[inputs.nextInt(bytes)] ^= (byte) ((trial % 2) << inputs.nextInt(8));
            byte[] values = bytes(pattern.valueBytes(), inputs);
            Optional<byte[]> expected = pattern.match(stream, values);
            Outcome outcome = call(library, name, values, stored(carrier, pattern, stream));
            assertWithMessage("on %s", Argument.of(stream))
                .that(outcome.word())
                .isEqualTo(expected.isPresent() ? 1 : 0);
            assertWithMessage("on %s", Argument.of(stream))
                .that(outcome.buffer(0))
                .isEqualTo(expected.orElse(values));
            if (conditional && carrier == Carrier.ADDRESS) {
              Outcome tooShort = call(library, name, values, Arrays.copyOf(stream, bytes - 1));
              assertThat(tooShort.word()).isEqualTo(0);
              assertThat(tooShort.buffer(0)).isEqualTo(values);
            }
          }
        });
  }

  private static Sample roundTrip(
      String name, Carrier carrier, RandomPattern pattern, Random random) {
    int bytes = pattern.bytes();
    long seed = random.nextLong();
    return new Sample(
        builder(name, carrier, pattern) + matcher(name + "_back", carrier, pattern, true),
        library -> {
          Random inputs = new Random(seed);
          for (int trial = 0; trial < TRIALS; trial++) {
            byte[] values = bytes(pattern.valueBytes(), inputs);
            byte[] built = call(library, name, values, bytes(bytes, inputs)).buffer(1);
            assertWithMessage("of %s", Argument.of(values))
                .that(built)
                .isEqualTo(stored(carrier, pattern, pattern.build(values)));
            byte[] back = call(library, name + "_back", new byte[values.length], built).buffer(0);
            assertThat(call(library, name, back, new byte[bytes]).buffer(1)).isEqualTo(built);
          }
        });
  }

  private static String matcher(
      String name, Carrier carrier, RandomPattern pattern, boolean conditional) {
    String source =
        conditional && carrier == Carrier.ADDRESS
            ? "[s + zero : length]"
            : carrier.name(pattern.bytes());
    String match = pattern.text() + " = " + source;
    String keep = pattern.forRegisters("CELL = REGISTER;") + " matched = 1;";
    return """
        export fn %s(%s) -> reg ptr u8[%d], reg u64 {
          reg u64 matched; %s
          %s
          return v, matched;
        }
        """
        .formatted(
            name,
            parameters(carrier, pattern),
            pattern.valueBytes(),
            pattern.forRegisters("reg TYPE REGISTER;"),
            conditional
                ? "if " + match + " { " + keep + " } else { matched = 0; }"
                : match + "; " + keep);
  }

  private static String builder(String name, Carrier carrier, RandomPattern pattern) {
    boolean returns = carrier != Carrier.ADDRESS;
    return """
        export fn %s(%s) -> reg ptr u8[%d]%s {
          %s
          %s = %s;
          return v%s;
        }
        """
        .formatted(
            name,
            parameters(carrier, pattern),
            pattern.valueBytes(),
            returns ? ", reg ptr u8[" + pattern.bytes() + "]" : "",
            pattern.forRegisters("reg TYPE REGISTER = CELL;"),
            carrier.name(pattern.bytes()),
            pattern.text(),
            returns ? ", s" : "");
  }

  private static String parameters(Carrier carrier, RandomPattern pattern) {
    String stream = carrier == Carrier.ADDRESS ? "reg u64" : "reg ptr u8[" + pattern.bytes() + "]";
    return "reg ptr u8[" + pattern.valueBytes() + "] v, " + stream + " s, reg u64 zero length";
  }

  private static Outcome call(Library library, String name, byte[] values, byte[] stream) {
    return library.call(
        name, Argument.of(values), Argument.of(stream), Argument.of(0), Argument.of(stream.length));
  }

  /** An {@code msb} stream starts at a word's top, which lies last in memory. */
  private static byte[] stored(Carrier carrier, RandomPattern pattern, byte[] stream) {
    return carrier == Carrier.WORD && pattern.msb() ? RandomPattern.reversed(stream) : stream;
  }

  private static byte[] bytes(int count, Random random) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
