/* The loops of kernels.jazz in C, written so that a compiler can vectorise them. */
#include <stdint.h>
#include <string.h>

enum { CELLS = 2048, N = 256, Q = 3329, QINV = 62209 };

void add(uint16_t *restrict r, const uint16_t *restrict a) {
  for (int i = 0; i < CELLS; i++) r[i] += a[i];
}

void subtract_q(uint16_t *restrict r, const uint16_t *restrict a) {
  for (int i = 0; i < CELLS; i++) r[i] = a[i] >= Q ? a[i] - Q : a[i];
}

void montgomery(int16_t *restrict r, const int16_t *restrict a) {
  for (int i = 0; i < CELLS; i++) {
    int32_t x = r[i] * a[i];
    r[i] = (x - (int16_t)((uint32_t)x * QINV) * Q) >> 16;
  }
}

uint64_t sum(const uint64_t *words, uint64_t count) {
  uint64_t total = 0;
  for (uint64_t i = 0; i < count; i++) total += words[i];
  return total;
}

/* Neither compiler vectorises a loop that stops early, so the C library stands in. */
uint64_t first_zero(const uint8_t *bytes, uint64_t count) {
  const uint8_t *at = memchr(bytes, 0, count);
  return at ? (uint64_t)(at - bytes) : (uint64_t)-1;
}

uint64_t equal(const uint8_t *a, const uint8_t *b) {
  uint8_t differences = 0;
  for (int i = 0; i < CELLS; i++) differences |= a[i] ^ b[i];
  return differences == 0;
}

void unpack12(uint16_t *restrict c, const uint8_t *restrict in) {
  for (int i = 0; i < N / 2; i++) {
    c[2 * i] = (in[3 * i] | in[3 * i + 1] << 8) & 0xfff;
    c[2 * i + 1] = in[3 * i + 1] >> 4 | in[3 * i + 2] << 4;
  }
}

uint64_t dot(const int16_t *a, const int16_t *b) {
  uint32_t total = 0;
  for (int i = 0; i < CELLS; i++) total += a[i] * b[i];
  return total;
}

uint64_t count_lines(const uint8_t *bytes, uint64_t count) {
  uint64_t lines = 0;
  for (uint64_t i = 0; i < count; i++) lines += bytes[i] == 10;
  return lines;
}

void grey(uint8_t *restrict out, const uint8_t *restrict pixels, uint64_t count) {
  for (uint64_t i = 0; i < count; i++)
    out[i] = (77 * pixels[3 * i] + 150 * pixels[3 * i + 1] + 29 * pixels[3 * i + 2]) >> 8;
}

void montgomery32(int32_t *restrict r, const int32_t *restrict a) {
  for (int i = 0; i < CELLS; i++) {
    int64_t x = (int64_t)r[i] * a[i];
    r[i] = (x - (int64_t)(int32_t)((uint32_t)x * 58728449) * 8380417) >> 32;
  }
}

void scramble(uint32_t *restrict out, const uint32_t *restrict in, uint64_t count) {
  for (uint64_t i = 0; i < count; i++) {
    uint32_t x = in[i] + i;
    x ^= x << 7 | x >> 25;
    out[i] = x << 16 | x >> 16;
  }
}

void pack12(uint8_t *restrict out, const uint16_t *restrict c) {
  for (int i = 0; i < N / 2; i++) {
    out[3 * i] = c[2 * i];
    out[3 * i + 1] = (c[2 * i] >> 8 & 15) | c[2 * i + 1] << 4;
    out[3 * i + 2] = c[2 * i + 1] >> 4;
  }
}

static const char digit[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Only for lengths that 3 divides. */
uint64_t base64_encode(uint8_t *restrict out, const uint8_t *restrict in, uint64_t length) {
  for (uint64_t i = 0; i < length / 3; i++) {
    uint32_t group = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int k = 0; k < 4; k++) out[4 * i + k] = digit[group >> (18 - 6 * k) & 63];
  }
  return length / 3 * 4;
}

/* Only for text without padding. */
uint64_t base64_decode(uint8_t *restrict out, const uint8_t *restrict in, uint64_t length) {
  static uint8_t value[256];
  if (!value[0]) {
    memset(value, -1, sizeof value);
    for (int k = 0; k < 64; k++) value[(int)digit[k]] = k;
  }
  uint32_t seen = 0;
  for (uint64_t i = 0; i < length / 4; i++) {
    uint32_t group = 0;
    for (int k = 0; k < 4; k++) {
      seen |= value[in[4 * i + k]];
      group = group << 6 | value[in[4 * i + k]];
    }
    for (int k = 0; k < 3; k++) out[3 * i + k] = group >> (16 - 8 * k);
  }
  return seen < 64 ? length / 4 * 3 : (uint64_t)-1;
}
