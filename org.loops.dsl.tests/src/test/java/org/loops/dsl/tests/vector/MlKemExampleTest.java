package org.loops.dsl.tests.vector;

import static com.google.common.truth.Truth.assertThat;
import static org.bouncycastle.crypto.params.MLKEMParameters.ml_kem_768;
import static org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters.EXPANDED_KEY;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.junit.jupiter.api.Test;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.tests.harness.Tools;

/** Holds {@code examples/mlkem768} to Bouncy Castle's ML-KEM. */
class MlKemExampleTest {
  private static final Path EXAMPLE = Tools.ROOT.resolve("examples/mlkem768/mlkem768.jazz");

  /** About one matrix in fourteen has an entry that needs a fourth block of SHAKE128. */
  private static final int KEYS = 100;

  private final Random random = new Random(203);

  @Test
  void agreesOnKeysCiphertextsAndRejections() {
    try (Library library = Compiled.file(EXAMPLE).link()) {
      for (int key = 0; key < KEYS; key++) {
        compare(library, bytes(64), bytes(32));
      }
    }
  }

  private void compare(Library library, byte[] seed, byte[] message) {
    var key = new MLKEMPrivateKeyParameters(ml_kem_768, seed);
    byte[] pk = key.getPublicKey();
    byte[] sk = key.withPreferredFormat(EXPANDED_KEY).getEncoded();
    assertThat(call(library, "keypair", bytes(pk.length), bytes(sk.length), seed))
        .isEqualTo(hex(pk, sk, seed));

    SecretWithEncapsulation sent =
        MLKEMGenerator.internalGenerateEncapsulated(key.getPublicKeyParameters(), message);
    byte[] ct = sent.getEncapsulation();
    assertThat(call(library, "enc", bytes(ct.length), bytes(32), pk, message))
        .isEqualTo(hex(ct, sent.getSecret(), pk, message));
    assertThat(call(library, "dec", bytes(32), ct, sk)).isEqualTo(hex(sent.getSecret(), ct, sk));

    ct[random.nextInt(ct.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    for (byte[] forged : List.of(ct, bytes(ct.length))) {
      byte[] rejection = new MLKEMExtractor(key).extractSecret(forged);
      assertThat(call(library, "dec", bytes(32), forged, sk)).isEqualTo(hex(rejection, forged, sk));
    }
  }

  private static List<String> call(Library library, String function, byte[]... buffers) {
    Argument[] arguments = Stream.of(buffers).map(Argument::of).toArray(Argument[]::new);
    return library.call("mlkem768_" + function, arguments).buffers();
  }

  private static List<String> hex(byte[]... buffers) {
    return Stream.of(buffers).map(HexFormat.of()::formatHex).toList();
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
