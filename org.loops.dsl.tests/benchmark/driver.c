/* Times the rows of one suite.  Usage: driver DEFAULT.so O0.so [OTHER.so]
 *
 * All contenders run in turn, many times over. Each output line has the row's name, the median
 * nanoseconds of loopc's code, and the median of its time over that of each rival in the same turn:
 * C, plain Jasmin, -O0, the other compiler. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

enum { TURNS = 101, CONTENDERS = 5, SLICE_NANOSECONDS = 2000000 };

_Alignas(64) uint8_t input[BUFFER_BYTES], output[BUFFER_BYTES];

static void fail(const char *subject, const char *problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  exit(1);
}

static void *find(const char *library, const char *symbol) {
  if (!library || !symbol) return NULL;
  void *handle = dlopen(library, RTLD_NOW);
  void *function = handle ? dlsym(handle, symbol) : NULL;
  if (!function) fail(symbol, dlerror());
  return function;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static double time_each(const struct row *row, void *function, long calls) {
  double start = now();
  for (long i = 0; i < calls; i++) row->workload(function);
  return (now() - start) / calls;
}

static uint64_t fingerprint(const struct row *row, void *function) {
  memset(output, 0, sizeof output);
  uint64_t hash = row->workload(function);
  for (size_t i = 0; i < sizeof output; i++) hash = (hash ^ output[i]) * 0x100000001b3;
  return hash;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[TURNS]) {
  qsort(values, TURNS, sizeof *values, ascending);
  return values[TURNS / 2];
}

static void measure(const struct row *row, void *functions[CONTENDERS]) {
  double times[CONTENDERS][TURNS];
  long calls[CONTENDERS];
  for (int k = 0; k < CONTENDERS; k++) {
    if (!functions[k]) continue;
    if (fingerprint(row, functions[k]) != fingerprint(row, functions[0]))
      fail(row->name, "the contenders disagree");
    calls[k] = 1;
    while (time_each(row, functions[k], calls[k]) * calls[k] < SLICE_NANOSECONDS) calls[k] *= 2;
  }
  for (int turn = 0; turn < TURNS; turn++) {
    for (int k = 0; k < CONTENDERS; k++) {
      if (!functions[k]) continue;
      double time = time_each(row, functions[k], calls[k]);
      times[k][turn] = k == 0 ? time : times[0][turn] / time;
    }
  }
  printf("%s", row->name);
  for (int k = 0; k < CONTENDERS; k++) functions[k] ? printf("\t%g", median(times[k])) : printf("\t");
  printf("\n");
}

int main(int argc, char **argv) {
  if (argc < 3) fail("usage", "driver DEFAULT.so O0.so [OTHER.so]");
  uint64_t state = 1;
  for (size_t i = 0; i < sizeof input; i++) {
    state = state * 6364136223846793005 + 1442695040888963407;
    input[i] = state >> 56;
  }
  for (const struct row *row = rows; row->name; row++) {
    void *functions[CONTENDERS] = {find(argv[1], row->symbol), row->c, find(argv[1], row->plain),
                                   find(argv[2], row->symbol), find(argv[3], row->symbol)};
    measure(row, functions);
  }
}
