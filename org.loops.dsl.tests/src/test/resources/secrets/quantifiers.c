#include <stdint.h>
#include <valgrind/memcheck.h>

uint64_t equal(const uint8_t *a, const uint8_t *b);
uint64_t contains(const uint8_t *a, uint8_t wanted);
uint64_t has_two_zeros(const uint8_t *a);
uint64_t subset(const uint8_t *a, const uint8_t *b);
uint64_t nonzero_and_small(const uint8_t *a);

static uint64_t published(uint64_t answer) {
  VALGRIND_MAKE_MEM_DEFINED(&answer, sizeof answer);
  return answer;
}

int main(void) {
  uint8_t a[16] = {1, 2, 3, 4, 5, 6}, b[16] = {6, 5, 4, 3, 2, 1};
  VALGRIND_MAKE_MEM_UNDEFINED(a, sizeof a);
  VALGRIND_MAKE_MEM_UNDEFINED(b, sizeof b);
  return !(published(equal(a, b)) == 0 && published(equal(a, a)) == 1 &&
           published(contains(a, b[0])) == 1 && published(has_two_zeros(a)) == 1 &&
           published(subset(a, b)) == 1 && published(nonzero_and_small(a)) == 1);
}
