/* A suite is a pair of files in suites/. NAME.jazz has the export functions, and NAME.c the same
 * algorithms in C and a table `rows`, which ends with an empty row. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct row {
  const char *name;
  /* Does the work once through `function`, and returns its result, if it has one. */
  uint64_t (*workload)(void *function);
  const char *symbol; /* the function that is measured */
  const char *plain;  /* its rival in plain Jasmin, or NULL */
  void *c;            /* its rival in C */
};

extern const struct row rows[];

/* Fixed pseudo-random input, and room for output. All rivals must leave the same output. */
enum { BUFFER_BYTES = 1 << 21 };
extern uint8_t input[BUFFER_BYTES], output[BUFFER_BYTES];
