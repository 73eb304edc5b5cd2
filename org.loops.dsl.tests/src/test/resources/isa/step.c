/* step REQUESTS ANSWERS: runs one function on each requested state, and writes the state after it. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

/* The same layout as Machine.java and step.s. */
struct state {
  uint64_t general[6];
  uint8_t vector[5][32];
  uint64_t mmx[3];
  uint64_t flags;
  uint8_t memory[40];
};

extern void *functions[];
void step(struct state *state, void *function, uint8_t *end_of_memory);

static uint64_t running;

static void report(int signal) {
  printf("f%lu dies with signal %d\n", running, signal);
  exit(1);
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  FILE *requests = fopen(arguments[1], "rb"), *answers = fopen(arguments[2], "wb");
  uint8_t *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!requests || !answers || pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE)) return 2;
  signal(SIGSEGV, report);
  signal(SIGILL, report);
  signal(SIGFPE, report);

  struct state state;
  uint8_t *memory = pages + PAGE - sizeof state.memory;
  while (fread(&running, sizeof running, 1, requests) && fread(&state, sizeof state, 1, requests)) {
    memcpy(memory, state.memory, sizeof state.memory);
    step(&state, functions[running], pages + PAGE);
    memcpy(state.memory, memory, sizeof state.memory);
    fwrite(&state, sizeof state, 1, answers);
  }
  return fclose(answers) != 0;
}
