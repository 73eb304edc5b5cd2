/* Runs `work` on a stack of its own, at both alignments, and prints how many bytes of it are then
 * neither zero nor untouched. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 4096, UNTOUCHED = 0xcc, RETURN_ADDRESS = 8 };

int main(void) {
  static _Alignas(32) uint8_t stack[SIZE];
  int left = 0;
  for (int top = SIZE - 32; top < SIZE; top += 16) {
    memset(stack, UNTOUCHED, SIZE);
    uint64_t secret = 0x0101010101010101, first, second;
    uint8_t *other = stack + top;
    __asm__ volatile("xchg %%rsp, %%rbx; call work; xchg %%rsp, %%rbx"
                     : "=a"(first), "=d"(second), "+D"(secret), "+b"(other)
                     :
                     : "rcx", "rsi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "memory", "cc");
    assert(first == 0x0e0e0e0e0e0e0e0e && second == first && other == stack + top);
    for (int at = 0; at < top - RETURN_ADDRESS; at++) left += stack[at] != 0 && stack[at] != UNTOUCHED;
    for (int at = top; at < SIZE; at++) assert(stack[at] == UNTOUCHED);
  }
  printf("%d", left);
}
