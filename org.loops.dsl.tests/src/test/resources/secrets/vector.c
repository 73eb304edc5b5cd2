#include <stdint.h>
#include <valgrind/memcheck.h>

uint64_t equal(const uint8_t *a, const uint8_t *b, uint64_t n);
uint64_t has_two_zeros(const uint8_t *a);
uint64_t largest(const uint8_t *a, uint64_t n);
void to_hex(uint8_t *out, const uint8_t *in, uint64_t n);

int main(void) {
  uint8_t a[300] = {0xa5}, b[300] = {0xa5}, text[600];
  uint64_t total = 0;
  VALGRIND_MAKE_MEM_UNDEFINED(a, sizeof a);
  VALGRIND_MAKE_MEM_UNDEFINED(b, sizeof b);
  for (uint64_t n = 1; n <= sizeof a; n++) {
    total += equal(a, b, n) + has_two_zeros(a) + largest(a, n);
    to_hex(text, a, n);
  }
  VALGRIND_MAKE_MEM_DEFINED(&total, sizeof total);
  VALGRIND_MAKE_MEM_DEFINED(text, sizeof text);
  return total != sizeof a * (2 + 0xa5) || text[0] != 'a' || text[1] != '5';
}
