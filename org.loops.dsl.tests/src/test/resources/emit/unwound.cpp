// Unwinds the functions of unwound.jazz: from each of their instructions, and by an exception.
// ABI is empty or __attribute__((ms_abi)).
#include <signal.h>
#include <unwind.h>

#include <cassert>
#include <cstdint>
#include <cstdio>

using Function = ABI uint64_t(uint64_t);
extern "C" Function saves_registers, realigns, probes, calls_c;

// Calls the function one instruction at a time, with its DWARF number in each callee-saved register.
extern "C" void step_through(Function *);
extern "C" char returned[];
__asm__(R"(
step_through:
  .irp saved, rbx, rbp, r12, r13, r14, r15
  push %\saved
  .endr
  sub $40, %rsp
  mov %rdi, %rax
  mov $3, %ebx
  mov $6, %ebp
  .irp n, 12, 13, 14, 15
  mov $\n, %r\n
  .endr
  pushf
  orl $0x100, (%rsp)
  popf
  call *%rax
returned:
  add $40, %rsp
  .irp saved, r15, r14, r13, r12, rbp, rbx
  pop %\saved
  .endr
  ret
)");

static int steps;
static bool throws;

static _Unwind_Reason_Code visit(_Unwind_Context *frame, void *found) {
  if (_Unwind_GetIP(frame) != (uintptr_t)returned) return _URC_NO_REASON;
  static const int saved[] = {3, 6, 12, 13, 14, 15};
  for (int number : saved) assert(_Unwind_GetGR(frame, number) == (uintptr_t)number);
  *(bool *)found = true;
  return _URC_END_OF_STACK;
}

static void trapped(int, siginfo_t *, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (registers[REG_RIP] == (greg_t)returned) {
    registers[REG_EFL] &= ~0x100;
    return;
  }
  bool found = false;
  _Unwind_Backtrace(visit, &found);
  assert(found);
  steps++;
}

extern "C" ABI void *__jasmin_syscall_randombytes__(void *bytes, uint64_t) {
  // This gives NaN while the MMX registers are in use.
  volatile long double x87 = 1.5;
  assert(x87 * x87 == 2.25);
  if (throws) throw 7;
  return bytes;
}

int main() {
  static char handler_stack[1 << 16];
  stack_t stack = {handler_stack, 0, sizeof handler_stack};
  struct sigaction action = {};
  action.sa_sigaction = trapped;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaltstack(&stack, nullptr);
  sigaction(SIGTRAP, &action, nullptr);
  static Function *const all[] = {saves_registers, realigns, probes, calls_c};
  for (Function *each : all) step_through(each);
  assert(steps > 200);

  throws = true;
  try {
    calls_c(1);
  } catch (int thrown) {
    printf("caught %d", thrown);
  }
}
