package org.loops.dsl.tests.bits;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Outcome;
import org.loops.dsl.tests.harness.Tools;

/** Holds {@code examples/base64.jazz} to {@link Base64}. */
class Base64ExampleTest {
  private final Random random = new Random(64);
  private final Compiled example = Compiled.file(Tools.ROOT.resolve("examples/base64.jazz"));

  @Test
  void encodesAndDecodesEveryLength() {
    try (Library library = example.link()) {
      for (int length = 0; length < 300; length++) {
        byte[] bytes = bytes(length);
        byte[] text = Base64.getEncoder().encode(bytes);
        Outcome encoded = call(library, "base64_encode", text.length, bytes);
        Outcome decoded = call(library, "base64_decode", length, text);
        assertThat(encoded.word()).isEqualTo(text.length);
        assertThat(encoded.buffer(0)).isEqualTo(text);
        assertThat(decoded.word()).isEqualTo(length);
        assertThat(decoded.buffer(0)).isEqualTo(bytes);
      }
    }
  }

  @Test
  void acceptsExactlyWhatAnEncoderWrites() {
    try (Library library = example.link()) {
      for (int trial = 0; trial < 1000; trial++) {
        byte[] valid =
            Base64.getEncoder().encode(bytes(1 + random.nextInt(trial % 2 == 0 ? 9 : 200)));
        byte[] text =
            Arrays.copyOf(valid, valid.length - (trial % 10 == 0 ? 1 + random.nextInt(3) : 0));
        text[random.nextInt(text.length)] = (byte) (trial % 4 == 0 ? '=' : random.nextInt(256));
        assertWithMessage("%s", Argument.of(text))
            .that(call(library, "base64_decode", 3 * text.length / 4, text).word())
            .isEqualTo(decodedLength(text));
      }
    }
  }

  /** Java's decoder also takes missing padding and stray bits, which encoding again reveals. */
  private static int decodedLength(byte[] text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      return Arrays.equals(Base64.getEncoder().encode(bytes), text) ? bytes.length : -1;
    } catch (IllegalArgumentException refused) {
      return -1;
    }
  }

  private static Outcome call(Library library, String name, int room, byte[] input) {
    return library.call(
        name, Argument.of(new byte[room]), Argument.of(input), Argument.of(input.length));
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
