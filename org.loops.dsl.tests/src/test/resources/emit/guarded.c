/* Runs `work` on stacks of growing size, until one is large enough. Nothing below a stack can be
 * touched, but only the first page there counts as its guard. Prints what the overflows did. */
#include <assert.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, HALF = 1 << 20, FRAMES = 16 };

__asm__(".text; .globl __jasmin_syscall_randombytes__; __jasmin_syscall_randombytes__:"
        ".cfi_startproc; ret; .cfi_endproc");

extern char after_work[];
static uint8_t *bottom;
static sigjmp_buf recovery;
static int overflows, past_the_guard, caller_found;

static void on_fault(int signal, siginfo_t *info, void *context) {
  assert((uint8_t *)info->si_addr < bottom);
  overflows++;
  past_the_guard += (uint8_t *)info->si_addr < bottom - PAGE;
  void *frames[FRAMES];
  for (int at = backtrace(frames, FRAMES); at-- > 0;) caller_found += frames[at] == after_work;
  siglongjmp(recovery, 1);
}

/* The argument is where either convention looks for it. */
static uint64_t work_on(uint8_t *top) {
  uint64_t result, system_v = 20, windows = 20;
  uint8_t *other = top;
  __asm__ volatile("xchg %%rsp, %%rbx; call work; after_work: xchg %%rsp, %%rbx"
                   : "=a"(result), "+D"(system_v), "+c"(windows), "+b"(other)
                   :
                   : "rdx", "rsi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "memory", "cc");
  assert(other == top);
  return result;
}

int main(void) {
  static uint8_t for_signals[1 << 18];
  assert(!sigaltstack(&(stack_t){.ss_sp = for_signals, .ss_size = sizeof for_signals}, 0));
  assert(!sigaction(
      SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0));
  bottom = (uint8_t *)mmap(0, 2 * HALF, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + HALF;
  assert(!mprotect(bottom, HALF, PROT_READ | PROT_WRITE));

  static int room;
  sigsetjmp(recovery, 1);
  room += 16;
  assert(work_on(bottom + room) == 21);
  printf("%d %d %d", overflows, past_the_guard, caller_found);
}
