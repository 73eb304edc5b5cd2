/* The workloads of the vector kernels. A row's `plain` is the best scalar Jasmin for the same task. */
#include "../bench.h"
#include "kernels.c"

enum { BYTES = 4096, POLYNOMIALS = 8, TEXT_BYTES = 3 * 4096, TEXT = 4 * 4096 };

/* Outputs lie half a page off the inputs, so that no load seems to depend on a recent store. */
static uint8_t *const away = output + 2048;

static uint64_t into(void *f) {
  ((void (*)(void *, const void *))f)(away, input);
  return 0;
}

/* The product with a zeroed output would be zero, which no check could tell from a mistake. */
static uint64_t onto(void *f) {
  if (!away[0] && !away[1] && !away[2] && !away[3]) memcpy(away, input + 8 * CELLS, 4 * CELLS);
  into(f);
  away[0] |= 1;
  return 0;
}

static uint64_t of_words(void *f) { return ((typeof(&sum))f)((void *)input, CELLS); }

static uint64_t of_bytes(void *f) { return ((typeof(&count_lines))f)(input, BYTES); }

static uint64_t of_two(void *f) { return ((typeof(&equal))f)(input, input + 2 * CELLS); }

static uint64_t of_text(void *f) {
  static _Alignas(64) uint8_t text[BYTES];
  if (!text[0]) memset(text, 'a', BYTES - 1);
  return ((typeof(&first_zero))f)(text, BYTES);
}

/* So many bytes, of which the last is zero, and which start so far into a page. */
static uint64_t of_string(void *f, size_t start, size_t length, size_t bound) {
  static _Alignas(4096) uint8_t text[8 * BYTES];
  if (!text[0]) memset(text, 'a', sizeof text);
  if (text[start + length - 1]) text[start + length - 1] = 0;
  return ((typeof(&first_zero))f)(text + start, bound);
}

static uint64_t of_word(void *f) { return of_string(f, 3, 20, BYTES); }

static uint64_t of_line(void *f) { return of_string(f, 101, 100, 100); }

static uint64_t of_pages(void *f) { return of_string(f, 1237, 4 * BYTES, 4 * BYTES); }

static uint64_t counted(void *f) {
  ((typeof(&grey))f)(away, input, CELLS);
  return 0;
}

static uint64_t polynomials(void *f) {
  for (int k = 0; k < POLYNOMIALS; k++) ((void (*)(void *, const void *))f)(away + 4 * N * k, input + 4 * N * k);
  return 0;
}

static uint64_t encoding(void *f) { return ((typeof(&base64_encode))f)(away, input, TEXT_BYTES); }

static uint64_t decoding(void *f) {
  static _Alignas(64) uint8_t text[TEXT];
  if (!text[0]) base64_encode(text, input, TEXT_BYTES);
  return ((typeof(&base64_decode))f)(away, text, TEXT);
}

const struct row rows[] = {
    {"add two `u16[2048]`", into, "add", NULL, add},
    {"subtract q where it fits", into, "subtract_q", NULL, subtract_q},
    {"Montgomery multiplication", onto, "montgomery", NULL, montgomery},
    {"sum of 2,048 `u64`", of_words, "sum", NULL, sum},
    {"first zero byte in 4 KiB", of_text, "first_zero", NULL, first_zero},
    {"constant-time equality of 2 KiB", of_two, "equal", NULL, equal},
    {"unpack 12-bit values", polynomials, "unpack12", "scalar__unpack12", unpack12},
    {"dot product of `u16[2048]`", of_two, "dot", NULL, dot},
    {"count the lines in 4 KiB", of_bytes, "count_lines", NULL, count_lines},
    {"RGB to grey", counted, "grey", NULL, grey},
    {"32-bit Montgomery multiplication", onto, "montgomery32", NULL, montgomery32},
    {"add the counter, rotate and xor", counted, "scramble", NULL, scramble},
    {"pack 12-bit values", polynomials, "pack12", "scalar__pack12", pack12},
    {"Base64 encoding, 12 KiB", encoding, "base64_encode", "scalar__base64_encode", base64_encode},
    {"the same, beside the gathering encoder", encoding, "base64_encode", "scalar__base64_encode_avx2", base64_encode},
    {"Base64 decoding", decoding, "base64_decode", "scalar__base64_decode", base64_decode},
    {"first zero byte, the 20th of at most 4,096", of_word, "first_zero", NULL, first_zero},
    {"the same in 100 bytes at an odd address", of_line, "first_zero", NULL, first_zero},
    {"the same in 16 KiB at an odd address", of_pages, "first_zero", NULL, first_zero},
    {0},
};
