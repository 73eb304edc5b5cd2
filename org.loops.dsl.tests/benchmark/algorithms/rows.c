/* The rivals of algorithms.jazz: OpenSSL's ChaCha20, SHA-256 in intrinsics, and a sum in C. */
#include <immintrin.h>
#include <openssl/evp.h>

#include "../bench.h"

enum { BYTES = 16384, LIMBS = 64 };

/* Outputs lie half a page off the inputs, so that no load seems to depend on a recent store. */
static uint8_t *const away = output + 2048;

static void chacha20(uint8_t *out, const uint8_t *in, uint64_t length, const uint8_t *key,
                     const uint8_t *nonce, uint32_t counter) {
  static EVP_CIPHER_CTX *context;
  if (!context) {
    context = EVP_CIPHER_CTX_new();
    EVP_EncryptInit_ex(context, EVP_chacha20(), NULL, NULL, NULL);
  }
  uint8_t start[16];
  int written;
  memcpy(start, &counter, 4);
  memcpy(start + 4, nonce, 12);
  EVP_EncryptInit_ex(context, NULL, NULL, key, start);
  EVP_EncryptUpdate(context, out, &written, in, (int)length);
}

typedef uint32_t lanes __attribute__((vector_size(32)));

static inline lanes rotated(lanes x, int right) { return x >> right | x << (32 - right); }

static inline void transpose(lanes *rows) {
  __m256i *r = (__m256i *)rows, pairs[8], fours[8];
  for (int i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_epi32(r[i], r[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_epi32(r[i], r[i + 1]);
  }
  for (int i = 0; i < 8; i += 2) {
    int first = i / 4 * 4 + i / 2 % 2;
    fours[i] = _mm256_unpacklo_epi64(pairs[first], pairs[first + 2]);
    fours[i + 1] = _mm256_unpackhi_epi64(pairs[first], pairs[first + 2]);
  }
  for (int i = 0; i < 4; i++) {
    r[i] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x20);
    r[i + 4] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x31);
  }
}

static void sha256_x8(lanes *states, const __m256i *blocks, const uint32_t *constants) {
  const __m256i swap = _mm256_broadcastsi128_si256(_mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
  lanes w[64], v[8];
  for (int half = 0; half < 2; half++) {
    for (int l = 0; l < 8; l++) w[8 * half + l] = (lanes)_mm256_shuffle_epi8(blocks[2 * l + half], swap);
    transpose(w + 8 * half);
  }
  for (int t = 16; t < 64; t++) {
    lanes x = w[t - 15], y = w[t - 2];
    w[t] = w[t - 16] + (rotated(x, 7) ^ rotated(x, 18) ^ x >> 3) + w[t - 7] + (rotated(y, 17) ^ rotated(y, 19) ^ y >> 10);
  }
  for (int l = 0; l < 8; l++) v[l] = states[l];
  transpose(v);
#pragma GCC unroll 8
  for (int t = 0; t < 64; t++) {
    lanes x = v[7] + constants[t] + w[t] + (rotated(v[4], 6) ^ rotated(v[4], 11) ^ rotated(v[4], 25));
    x += v[6] ^ (v[4] & (v[5] ^ v[6]));
    v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = v[3] + x;
    x += (rotated(v[0], 2) ^ rotated(v[0], 13) ^ rotated(v[0], 22)) + (v[1] ^ ((v[0] ^ v[1]) & (v[1] ^ v[2])));
    v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = x;
  }
  transpose(v);
  for (int l = 0; l < 8; l++) states[l] += v[l];
}

static uint64_t add_limbs(unsigned long long *r, const uint64_t *a, const uint64_t *b, uint64_t n) {
  uint8_t carry = 0;
  for (uint64_t i = 0; i < n; i++) carry = _addcarry_u64(carry, a[i], b[i], r + i);
  return carry;
}

static uint64_t encrypting(void *f) {
  ((typeof(&chacha20))f)(away, input, BYTES, input + BYTES, input + BYTES + 32, 1);
  return 0;
}

static uint64_t hashing(void *f) {
  ((typeof(&sha256_x8))f)((void *)away, (void *)input, (void *)(input + 512));
  return 0;
}

static uint64_t adding(void *f) {
  return ((typeof(&add_limbs))f)((void *)away, (void *)input, (void *)(input + 8 * LIMBS), LIMBS);
}

const struct row rows[] = {
    {"ChaCha20, 16 KiB", encrypting, "chacha20", NULL, chacha20},
    {"SHA-256, eight blocks", hashing, "sha256_x8", NULL, sha256_x8},
    {"adding 64 limbs", adding, "add_limbs", "add_limbs_while", add_limbs},
    {0},
};
