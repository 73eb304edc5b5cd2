#include <stdint.h>

uint64_t f(uint64_t x, int32_t y, const uint16_t t[3]);

int main(void) {
  uint16_t t[3] = {1, 2, 3};
  f(5, -3, t);
}
