#include "check.h"

enum { N = 256 };

void pack12(uint8_t out[12 * N / 8], const uint16_t c[N]);
void unpack12(uint16_t c[N], const uint8_t in[12 * N / 8]);
void pack13(uint8_t out[13 * N / 8], const uint32_t c[N]);
void unpack13(uint32_t c[N], const uint8_t in[13 * N / 8]);

/* Coefficient i, read one bit at a time as the standards define it. */
static uint32_t coefficient(const uint8_t *bytes, int width, int i) {
  uint32_t value = 0;
  for (int bit = 0; bit < width; bit++) {
    int at = width * i + bit;
    value |= (bytes[at / 8] >> at % 8 & 1) << bit;
  }
  return value;
}

int main(void) {
  uint8_t bytes[13 * N / 8], again[13 * N / 8];
  uint16_t narrow[N];
  uint32_t wide[N];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = rand();

  unpack12(narrow, bytes);
  unpack13(wide, bytes);
  int same12 = 1, same13 = 1;
  for (int i = 0; i < N; i++) {
    same12 &= narrow[i] == coefficient(bytes, 12, i);
    same13 &= wide[i] == coefficient(bytes, 13, i);
  }
  check("unpacks 12 bits", same12);
  check("unpacks 13 bits", same13);

  pack12(again, narrow);
  check("packs 12 bits", !memcmp(again, bytes, 12 * N / 8));
  pack13(again, wide);
  check("packs 13 bits", !memcmp(again, bytes, 13 * N / 8));
}
