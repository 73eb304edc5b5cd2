/* For the drivers: each check prints one line, and any that fails ends the program. */
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(const char *what, int holds) {
  printf("%s: %s\n", what, holds ? "ok" : "FAILED");
  if (!holds) exit(1);
}

static inline void check_hex(const char *what, const uint8_t *bytes, const char *hex) {
  int same = 1;
  for (size_t i = 0; hex[2 * i]; i++) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", bytes[i]);
    same &= memcmp(digits, hex + 2 * i, 2) == 0;
  }
  check(what, same);
}
