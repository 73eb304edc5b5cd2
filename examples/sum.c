#include <inttypes.h>
#include <stdio.h>

uint64_t sum(const uint64_t *words, uint64_t count);

int main(void) {
  const uint64_t words[] = {1, 20, 300, 4000};
  uint64_t total = sum(words, 4);
  printf("%" PRIu64 "\n", total);
  return total != 4321 || sum(words, 0) != 0;
}
