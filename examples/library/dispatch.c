// dispatch.c
#include "avx2_bright.h"
#include "plain_bright.h"

uint64_t count_bright(const uint8_t *pixels, uint64_t length) {
  return __builtin_cpu_supports("x86-64-v3") ? avx2_count_bright(pixels, length)
                                             : plain_count_bright(pixels, length);
}
