#include "check.h"

int64_t find_byte(const void *bytes, uint64_t length, uint8_t wanted);

int main(void) {
  check("first byte", find_byte("jasmin", 6, 'j') == 0);
  check("last byte", find_byte("jasmin", 6, 'n') == 5);
  check("first of several", find_byte("banana", 6, 'n') == 2);
  check("just past the end", find_byte("jasmin", 5, 'n') == -1);
  check("no bytes", find_byte(NULL, 0, 0) == -1);
}
