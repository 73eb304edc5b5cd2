/* Calls conventions.jazz through its generated header. ABI is empty or __attribute__((ms_abi)). */
#include <assert.h>
#include <string.h>

#include "generated.h"

ABI void *__jasmin_syscall_randombytes__(void *bytes, uint64_t length) {
  assert((uintptr_t)__builtin_frame_address(0) % 16 == 0);
#ifdef WINDOWS
  /* The four words above the return address belong to the callee. */
  memset((char *)__builtin_frame_address(0) + 16, 0xee, 32);
#endif
  return memset(bytes, 1, length);
}

#define PIN(type, name, where, value) register type name __asm__(where) = value
#define HOLD(constraint, name) __asm__ volatile("" : "+" constraint(name))

int main(void) {
  uint64_t words[4] = {1, 2, 3, 4};
  PIN(uint64_t, b, "rbx", 11);
  PIN(uint64_t, c, "r15", 12);
  HOLD("r", b);
  HOLD("r", c);
#ifdef WINDOWS
  PIN(uint64_t, si, "rsi", 13);
  PIN(uint64_t, di, "rdi", 14);
  PIN(double, low, "xmm6", 15);
  PIN(double, high, "xmm15", 16);
  HOLD("r", si);
  HOLD("r", di);
  HOLD("x", low);
  HOLD("x", high);
#endif
  uint64_t result = everything(100, 20, 3, (uintptr_t)words);
#ifdef WINDOWS
  HOLD("r", si);
  HOLD("r", di);
  HOLD("x", low);
  HOLD("x", high);
  assert(si == 13 && di == 14 && low == 15 && high == 16);
#endif
  HOLD("r", b);
  HOLD("r", c);
  assert(b == 11 && c == 12);
  assert(result == 14 * 100 + 91 + 20 - 3 && words[0] == 136 && words[3] == 4 * 136);
  assert(draw(1) == 0x0101010101010102);

  volatile long double x87 = 1.5;
  assert(through_mmx(7) == 7);
  assert(x87 * x87 == 2.25);
}
