/* Test vectors from RFC 8439. */
#include "check.h"

void chacha20(uint8_t *out, const uint8_t *in, uint64_t length, const uint8_t key[32],
              const uint8_t nonce[12], uint32_t counter);

int main(void) {
  uint8_t key[32], out[128] = {0};
  for (int i = 0; i < 32; i++) key[i] = i;

  const uint8_t block_nonce[12] = {0, 0, 0, 0x09, 0, 0, 0, 0x4a};
  chacha20(out, out, 64, key, block_nonce, 1);
  check_hex("one block (2.3.2)", out,
            "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
            "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e");

  const char *text =
      "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the "
      "future, sunscreen would be it.";
  const uint8_t nonce[12] = {0, 0, 0, 0, 0, 0, 0, 0x4a};
  chacha20(out, (const uint8_t *)text, strlen(text), key, nonce, 1);
  check_hex("114 bytes, and nothing after them (2.4.2)", out,
            "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0b"
            "f91b65c5524733ab8f593dabcd62b3571639d624e65152ab8f530c359f0861d8"
            "07ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab7793736"
            "5af90bbf74a35be6b40b8eedf2785e42874d0000");

  /* The counter wraps, so the block of 2.3.2 can stand anywhere in a message. */
  uint8_t longer[15 * 64] = {0};
  for (uint32_t at = 0; at < 15; at += 3) {
    memset(longer, 0, sizeof longer);
    chacha20(longer, longer, sizeof longer, key, block_nonce, 1 - at);
    check_hex("the same block within a longer message", longer + 64 * at,
              "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e");
  }
}
