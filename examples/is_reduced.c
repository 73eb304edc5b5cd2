#include "check.h"

uint32_t is_reduced(const uint16_t polynomial[256]);

int main(void) {
  uint16_t polynomial[256];
  for (int i = 0; i < 256; i++) polynomial[i] = 3328 - 13 * i;
  check("all below 3329", is_reduced(polynomial) == 1);
  int accepted = 0;
  for (int i = 0; i < 256; i++) {
    uint16_t kept = polynomial[i];
    polynomial[i] = i % 2 ? 3329 : 0xffff;
    accepted |= is_reduced(polynomial);
    polynomial[i] = kept;
  }
  check("one too large, at each place", !accepted);
}
