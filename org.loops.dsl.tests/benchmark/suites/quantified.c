#include "../bench.h"

static int64_t find_byte(const uint8_t *bytes, uint64_t length, uint8_t wanted) {
  for (uint64_t i = 0; i < length; i++)
    if (bytes[i] == wanted) return i;
  return -1;
}

enum { LENGTH = 1000000, AT_START = 1, IN_MIDDLE = 2, ABSENT = 3 };

static const uint8_t haystack[LENGTH] = {[0] = AT_START, [LENGTH / 2] = IN_MIDDLE};

static uint64_t search(void *f, uint8_t wanted) {
  return ((typeof(&find_byte))f)(haystack, LENGTH, wanted);
}

static uint64_t run_first(void *f) { return search(f, AT_START); }
static uint64_t run_middle(void *f) { return search(f, IN_MIDDLE); }
static uint64_t run_absent(void *f) { return search(f, ABSENT); }

const struct row rows[] = {
    {"search of 10^6 bytes, hit first", run_first, "find_byte", "find_byte_full_scan", find_byte},
    {"search, hit in the middle", run_middle, "find_byte", "find_byte_full_scan", find_byte},
    {"search, no hit", run_absent, "find_byte", "find_byte_full_scan", find_byte},
    {0},
};
