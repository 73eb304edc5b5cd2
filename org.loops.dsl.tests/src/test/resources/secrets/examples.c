#include <stdint.h>
#include <valgrind/memcheck.h>

void chacha20(uint8_t *out, const uint8_t *in, uint64_t length, const uint8_t *key,
              const uint8_t *nonce, uint32_t counter);
void sha256(uint8_t *digest, const uint8_t *message, uint64_t length);
uint32_t tags_equal(const uint8_t *a, const uint8_t *b);

int main(void) {
  uint8_t key[32] = {1}, nonce[12] = {2}, message[200] = {3}, ciphertext[200], first[32], second[32];
  VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
  VALGRIND_MAKE_MEM_UNDEFINED(message, sizeof message);
  chacha20(ciphertext, message, sizeof message, key, nonce, 1);
  chacha20(ciphertext, ciphertext, sizeof message, key, nonce, 1);
  sha256(first, message, sizeof message);
  sha256(second, ciphertext, sizeof message);
  uint32_t equal = tags_equal(first, second);
  VALGRIND_MAKE_MEM_DEFINED(&equal, sizeof equal);
  return equal != 1;
}
