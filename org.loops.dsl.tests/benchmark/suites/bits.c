#include "../bench.h"

enum { N = 256, POLYNOMIALS = 8, TEXT_BYTES = 3 * 4096 };

static const char digit[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static uint64_t base64_encode(uint8_t *restrict out, const uint8_t *in, uint64_t length) {
  uint64_t written = 0;
  for (; length >= 3; in += 3, length -= 3) {
    out[written++] = digit[in[0] >> 2];
    out[written++] = digit[(in[0] & 3) << 4 | in[1] >> 4];
    out[written++] = digit[(in[1] & 15) << 2 | in[2] >> 6];
    out[written++] = digit[in[2] & 63];
  }
  return written;
}

static void pack12(uint8_t *restrict out, const uint16_t *c) {
  for (int i = 0; i < N; i += 2, out += 3) {
    uint32_t a = c[i] & 0xfff, b = c[i + 1] & 0xfff;
    out[0] = a;
    out[1] = a >> 8 | b << 4;
    out[2] = b >> 4;
  }
}

static void unpack12(uint16_t *restrict c, const uint8_t *in) {
  for (int i = 0; i < N; i += 2, in += 3) {
    c[i] = (in[0] | in[1] << 8) & 0xfff;
    c[i + 1] = in[1] >> 4 | in[2] << 4;
  }
}

static void pack13(uint8_t *restrict out, const uint32_t *c) {
  for (int i = 0; i < N; i += 8, out += 13) {
    uint32_t t[8];
#pragma GCC unroll 8
    for (int j = 0; j < 8; j++) t[j] = c[i + j] & 0x1fff;
    out[0] = t[0];
    out[1] = t[0] >> 8 | t[1] << 5;
    out[2] = t[1] >> 3;
    out[3] = t[1] >> 11 | t[2] << 2;
    out[4] = t[2] >> 6 | t[3] << 7;
    out[5] = t[3] >> 1;
    out[6] = t[3] >> 9 | t[4] << 4;
    out[7] = t[4] >> 4;
    out[8] = t[4] >> 12 | t[5] << 1;
    out[9] = t[5] >> 7 | t[6] << 6;
    out[10] = t[6] >> 2;
    out[11] = t[6] >> 10 | t[7] << 3;
    out[12] = t[7] >> 5;
  }
}

static void unpack13(uint32_t *restrict c, const uint8_t *in) {
  for (int i = 0; i < N; i += 8, in += 13) {
    c[i] = (in[0] | in[1] << 8) & 0x1fff;
    c[i + 1] = (in[1] >> 5 | in[2] << 3 | in[3] << 11) & 0x1fff;
    c[i + 2] = (in[3] >> 2 | in[4] << 6) & 0x1fff;
    c[i + 3] = (in[4] >> 7 | in[5] << 1 | in[6] << 9) & 0x1fff;
    c[i + 4] = (in[6] >> 4 | in[7] << 4 | in[8] << 12) & 0x1fff;
    c[i + 5] = (in[8] >> 1 | in[9] << 7) & 0x1fff;
    c[i + 6] = (in[9] >> 6 | in[10] << 2 | in[11] << 10) & 0x1fff;
    c[i + 7] = in[11] >> 3 | in[12] << 5;
  }
}

static uint64_t run_base64(void *f) { return ((typeof(&base64_encode))f)(output, input, TEXT_BYTES); }

static uint64_t run_polynomials(void *f) {
  for (int k = 0; k < POLYNOMIALS; k++)
    ((void (*)(void *, const void *))f)(output + 4 * N * k, input + 4 * N * k);
  return 0;
}

const struct row rows[] = {
    {"Base64 encoding, 12 KiB", run_base64, "base64_encode", "base64_encode_bytewise", base64_encode},
    {"Base64, gathered in a vector", run_base64, "base64_encode_avx2", "base64_encode_bytewise", base64_encode},
    {"12-bit packing, 8 polynomials", run_polynomials, "pack12", "twelve__pack", pack12},
    {"12-bit unpacking", run_polynomials, "unpack12", "twelve__unpack", unpack12},
    {"13-bit packing", run_polynomials, "pack13", "thirteen__pack", pack13},
    {"13-bit unpacking", run_polynomials, "unpack13", "thirteen__unpack", unpack13},
    {0},
};
