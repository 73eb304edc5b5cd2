/* For QEMU: exits with the number of words that `work` has left its secret in, below the stack. */
enum { SECRET = 0x5ec12e75, WORDS = 30000 };
#ifdef __arm__
enum { EXIT = 1 };
#else
enum { EXIT = 93 };
#endif

unsigned work(unsigned secret);
unsigned system_call(unsigned first, unsigned second, unsigned third, unsigned number);

void _start(void) {
  volatile unsigned mark = work(SECRET), *volatile top = &mark;
  unsigned left = 0;
  for (int i = 1; i < WORDS; i++) left += left < 200 && top[-i] == SECRET;
  system_call(left, 0, 0, EXIT);
}
