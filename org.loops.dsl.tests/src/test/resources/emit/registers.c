/* Calls `work` with ones in every scratch register, and names those that are not zero afterwards. */
#include <stdint.h>
#include <stdio.h>

uint64_t general[9], flags, vectors[16][4], mmx[8];
void call_work(void);

__asm__(
    ".text\ncall_work:\n"
    "  sub $8, %rsp\n"
    "  .irp r, rax, rdx, rcx, rsi, r8, r9, r10, r11\n  mov $-1, %\\r\n  .endr\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n  vpcmpeqb %ymm\\n, %ymm\\n, %ymm\\n\n  .endr\n"
    "  mov $3, %edi\n"
    "  call work\n"
    "  pushf\n  pop flags(%rip)\n"
    "  at = 0\n"
    "  .irp r, rax, rdx, rcx, rsi, rdi, r8, r9, r10, r11\n"
    "  mov %\\r, general+at(%rip)\n  at = at + 8\n  .endr\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n  vmovdqu %ymm\\n, vectors+32*\\n(%rip)\n  .endr\n"
    "  .irp n, 0,1,2,3,4,5,6,7\n  movq %mm\\n, mmx+8*\\n(%rip)\n  .endr\n"
    "  emms\n  add $8, %rsp\n  ret\n");

int main(void) {
  call_work();
  uint64_t scratch = 0, low = 0, high = 0, in_mmx = 0;
  for (int i = 2; i < 9; i++) scratch |= general[i];
  for (int i = 0; i < 16; i++) low |= vectors[i][0] | vectors[i][1], high |= vectors[i][2] | vectors[i][3];
  for (int i = 0; i < 8; i++) in_mmx |= mmx[i];
  printf("%ld %ld%s%s%s%s%s", general[0], general[1], scratch ? " general" : "", low ? " low" : "",
         high ? " high" : "", in_mmx ? " mmx" : "", flags & 0x8d5 ? " flags" : "");
}
