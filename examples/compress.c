#include "check.h"

enum { N = 256, Q = 3329 };

typedef void packer(uint8_t *out, const uint16_t *c);
packer compress1, compress4, compress5, compress10, compress11;

/* The standard's definition, with a division and one bit at a time. */
static void reference(uint8_t *out, const uint16_t *c, int d) {
  for (int i = 0; i < N; i++) {
    uint32_t rounded = (((uint32_t)c[i] << (d + 1)) + Q) / (2 * Q);
    for (int bit = 0; bit < d; bit++) {
      out[(i * d + bit) / 8] |= (rounded >> bit & 1) << (i * d + bit) % 8;
    }
  }
}

/* Tries every coefficient, and sees that the bytes after the result stay zero. */
static int agrees(packer *compress, int d) {
  for (int first = 0; first < Q; first += N) {
    uint16_t c[N];
    uint8_t expected[N * 2] = {0}, got[N * 2] = {0};
    for (int i = 0; i < N; i++) c[i] = (first + i) * 17 % Q;
    reference(expected, c, d);
    compress(got, c);
    if (memcmp(got, expected, sizeof got)) return 0;
  }
  return 1;
}

int main(void) {
  check("1 bit", agrees(compress1, 1));
  check("4 bits", agrees(compress4, 4));
  check("5 bits", agrees(compress5, 5));
  check("10 bits", agrees(compress10, 10));
  check("11 bits", agrees(compress11, 11));
}
