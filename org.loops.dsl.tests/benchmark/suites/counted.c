#include "../bench.h"

#define ROTATE_LEFT(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define ROTATE_RIGHT(x, n) ROTATE_LEFT(x, 32 - (n))

static uint32_t load(const uint8_t *bytes) {
  uint32_t word;
  memcpy(&word, bytes, 4);
  return word;
}

static void store(uint8_t *bytes, uint32_t word) { memcpy(bytes, &word, 4); }

static uint64_t sum(const uint64_t *words, uint64_t count) {
  uint64_t total = 0;
  for (uint64_t i = 0; i < count; i++) total += words[i];
  return total;
}

#define HALF(a, b, d, n) x[a] += x[b], x[d] ^= x[a], x[d] = ROTATE_LEFT(x[d], n)
#define QUARTER_ROUND(a, b, c, d) \
  HALF(a, b, d, 16), HALF(c, d, b, 12), HALF(a, b, d, 8), HALF(c, d, b, 7)

static void chacha20(uint8_t *out, const uint8_t *in, uint64_t length, const uint8_t *key,
                     const uint8_t *nonce, uint32_t counter) {
  uint32_t state[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, [12] = counter};
  memcpy(state + 4, key, 32);
  memcpy(state + 13, nonce, 12);
  for (; length != 0; state[12]++, in += 64, out += 64, length -= 64) {
    uint32_t x[16], block[16];
    memcpy(x, state, sizeof x);
    for (int round = 0; round < 20; round += 2) {
      QUARTER_ROUND(0, 4, 8, 12), QUARTER_ROUND(1, 5, 9, 13);
      QUARTER_ROUND(2, 6, 10, 14), QUARTER_ROUND(3, 7, 11, 15);
      QUARTER_ROUND(0, 5, 10, 15), QUARTER_ROUND(1, 6, 11, 12);
      QUARTER_ROUND(2, 7, 8, 13), QUARTER_ROUND(3, 4, 9, 14);
    }
#pragma GCC unroll 16
    for (int k = 0; k < 16; k++) block[k] = x[k] + state[k];
    if (length < 64) {
      for (uint64_t i = 0; i < length; i++) out[i] = in[i] ^ ((uint8_t *)block)[i];
      return;
    }
#pragma GCC unroll 16
    for (int k = 0; k < 16; k++) store(out + 4 * k, load(in + 4 * k) ^ block[k]);
  }
}

static const uint32_t ROUND_CONSTANTS[64] = {
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
  0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
  0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
  0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
  0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
  0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
  0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
  0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2
};

static void compress(uint32_t hash[8], const uint8_t *block) {
  uint32_t w[64];
  for (int t = 0; t < 16; t++) w[t] = __builtin_bswap32(load(block + 4 * t));
  for (int t = 16; t < 64; t++) {
    uint32_t x = w[t - 15], y = w[t - 2];
    w[t] = (ROTATE_RIGHT(x, 7) ^ ROTATE_RIGHT(x, 18) ^ x >> 3) + w[t - 16] + w[t - 7] +
           (ROTATE_RIGHT(y, 17) ^ ROTATE_RIGHT(y, 19) ^ y >> 10);
  }
  uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
  uint32_t e = hash[4], f = hash[5], g = hash[6], h = hash[7];
  for (int t = 0; t < 64; t++) {
    uint32_t first = h + ROUND_CONSTANTS[t] + w[t] + (((f ^ g) & e) ^ g) +
                     (ROTATE_RIGHT(e, 6) ^ ROTATE_RIGHT(e, 11) ^ ROTATE_RIGHT(e, 25));
    uint32_t second = (((b | c) & a) | (b & c)) +
                      (ROTATE_RIGHT(a, 2) ^ ROTATE_RIGHT(a, 13) ^ ROTATE_RIGHT(a, 22));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d;
  hash[4] += e, hash[5] += f, hash[6] += g, hash[7] += h;
}

static void sha256(uint8_t *digest, const uint8_t *message, uint64_t length) {
  uint32_t hash[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
  };
  uint64_t bits = __builtin_bswap64(8 * length);
  for (; length >= 64; message += 64, length -= 64) compress(hash, message);
  uint8_t tail[128] = {0};
  memcpy(tail, message, length);
  tail[length] = 0x80;
  int end = length < 56 ? 64 : 128;
  memcpy(tail + end - 8, &bits, 8);
  for (int at = 0; at < end; at += 64) compress(hash, tail + at);
  for (int k = 0; k < 8; k++) store(digest + 4 * k, __builtin_bswap32(hash[k]));
}

enum { BYTES = 16384 };

static uint64_t run_sum(void *f) { return ((typeof(&sum))f)((void *)input, BYTES / 8); }

static uint64_t run_chacha20(void *f) {
  ((typeof(&chacha20))f)(output, input, BYTES, input + BYTES, input + BYTES + 32, 1);
  return 0;
}

static uint64_t run_sha256(void *f) {
  ((typeof(&sha256))f)(output, input, BYTES);
  return 0;
}

const struct row rows[] = {
    {"sum, 16 KiB", run_sum, "sum", "sum_while", sum},
    {"ChaCha20, 16 KiB", run_chacha20, "chacha20", NULL, chacha20},
    {"SHA-256, 16 KiB", run_sha256, "sha256", NULL, sha256},
    {0},
};
