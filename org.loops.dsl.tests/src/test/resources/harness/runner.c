/* Calls functions of the shared library named in argv[1], one for each line of standard input:
 *
 *   SYMBOL JUNK AT_END COUNT ARGUMENT...     an argument is  w HEX | v BYTES | b LENGTH BYTES
 *
 * and answers with the line  CLOBBERED RAX RDX YMM0 YMM1 BUFFER...  Bytes are in memory order.
 * Each buffer lies between unmapped pages, and touches the later one if AT_END. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORDS = 6, VECTORS = 8, VECTOR_BYTES = 32, PAGE = 4096, SECONDS = 10 };

/* The layout is known to call.s. */
struct call {
  void *function;
  uint64_t junk, clobbered, words[WORDS];
  uint8_t vectors[VECTORS][VECTOR_BYTES];
};

struct buffer {
  uint8_t *mapping, *bytes;
  size_t mapped, length;
};

void call_with_junk(struct call *call);

static void require(int holds, const char *problem) {
  if (!holds) {
    fprintf(stderr, "%s\n", problem);
    exit(1);
  }
}

static void read_bytes(uint8_t *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) require(scanf(" %2hhx", &bytes[i]) == 1, "a byte is missing");
}

static void print_bytes(const uint8_t *bytes, size_t length) {
  putchar(' ');
  for (size_t i = 0; i < length; i++) printf("%02x", bytes[i]);
}

static struct buffer read_buffer(int at_end) {
  struct buffer b;
  require(scanf("%zu", &b.length) == 1, "a length is missing");
  size_t usable = (b.length + PAGE - 1) / PAGE * PAGE;
  b.mapped = usable + 2 * PAGE;
  b.mapping = mmap(NULL, b.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(b.mapping != MAP_FAILED, "mmap failed");
  require(mprotect(b.mapping + PAGE, usable, PROT_READ | PROT_WRITE) == 0, "mprotect failed");
  b.bytes = b.mapping + PAGE + (at_end ? usable - b.length : 0);
  read_bytes(b.bytes, b.length);
  return b;
}

static void serve(struct call *call, int at_end, int count) {
  struct buffer buffers[WORDS];
  int words = 0, vectors = 0, buffer_count = 0;
  for (int i = 0; i < WORDS; i++) call->words[i] = call->junk;
  for (int i = 0; i < VECTORS * VECTOR_BYTES; i++)
    call->vectors[i / VECTOR_BYTES][i % VECTOR_BYTES] = call->junk >> 8 * (i % 8);
  while (count--) {
    char kind;
    require(scanf(" %c", &kind) == 1, "an argument is missing");
    require(kind == 'v' ? vectors < VECTORS : words < WORDS, "too many arguments");
    if (kind == 'v') {
      read_bytes(call->vectors[vectors++], VECTOR_BYTES);
    } else if (kind == 'w') {
      require(scanf("%" SCNx64, &call->words[words++]) == 1, "a word is missing");
    } else {
      buffers[buffer_count] = read_buffer(at_end);
      call->words[words++] = (uintptr_t)buffers[buffer_count++].bytes;
    }
  }

  alarm(SECONDS);
  call_with_junk(call);
  alarm(0);

  printf("%d %" PRIx64 " %" PRIx64, call->clobbered != 0, call->words[0], call->words[1]);
  print_bytes(call->vectors[0], VECTOR_BYTES);
  print_bytes(call->vectors[1], VECTOR_BYTES);
  for (int i = 0; i < buffer_count; i++) {
    print_bytes(buffers[i].bytes, buffers[i].length);
    munmap(buffers[i].mapping, buffers[i].mapped);
  }
  putchar('\n');
  fflush(stdout);
}

int main(int argc, char **argv) {
  require(argc == 2, "usage: runner LIBRARY");
  void *library = dlopen(argv[1], RTLD_NOW);
  require(library != NULL, dlerror());
  struct call call;
  char symbol[256];
  int at_end, count;
  while (scanf("%255s %" SCNx64 " %d %d", symbol, &call.junk, &at_end, &count) == 4) {
    call.function = dlsym(library, symbol);
    require(call.function != NULL, "no such symbol");
    serve(&call, at_end, count);
  }
  return 0;
}
