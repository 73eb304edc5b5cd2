#include "check.h"

uint32_t tags_equal(const uint8_t a[16], const uint8_t b[16]);

int main(void) {
  uint8_t a[16] = "0123456789abcde", b[16] = "0123456789abcde";
  check("equal tags", tags_equal(a, b) == 1);
  int accepted = 0;
  for (int bit = 0; bit < 128; bit++) {
    b[bit / 8] ^= 1 << bit % 8;
    accepted |= tags_equal(a, b);
    b[bit / 8] ^= 1 << bit % 8;
  }
  check("each flipped bit", !accepted);
}
