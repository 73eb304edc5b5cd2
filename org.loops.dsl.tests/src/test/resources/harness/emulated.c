/* What runner.c is for x86-64, for the 32-bit processors under QEMU, where there is no C library.
 * A request names its function by an index into `functions`, and no vector has a value. */
typedef unsigned word;

enum { WORDS = 8, PAGE = 4096, SECONDS = 10 };
#ifdef __arm__
enum { EXIT = 1, READ = 3, WRITE = 4, MUNMAP = 91, SETITIMER = 104, MPROTECT = 125, MMAP = 192 };
#else
enum { READ = 63, WRITE = 64, EXIT = 93, SETITIMER = 103, MUNMAP = 215, MMAP = 222, MPROTECT = 226 };
#endif

/* The layout is known to the assembly files. */
struct call {
  word function, junk, clobbered, words[WORDS];
};

struct buffer {
  word mapping, mapped, length;
  unsigned char *bytes;
};

extern const word functions[];
void call_with_junk(struct call *call);
word system_call(word first, word second, word third, word number);

static char input[PAGE], output[PAGE];
static word taken, read, written;

static char peek(void) {
  if (taken == read) {
    taken = 0;
    read = system_call(0, (word)input, PAGE, READ);
    if ((int)read <= 0) system_call(0, 0, 0, EXIT);
  }
  return input[taken];
}

static char next(void) {
  while (peek() <= ' ') taken++;
  return input[taken++];
}

static word digit(char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; }

static word number(word base) {
  word value = digit(next());
  while (peek() > ' ') value = value * base + digit(next());
  return value;
}

static void put(char letter) {
  output[written++] = letter;
  if (written == PAGE || letter == '\n') {
    system_call(1, (word)output, written, WRITE);
    written = 0;
  }
}

static void put_hex(word value, int digits) {
  while (digits--) put("0123456789abcdef"[value >> 4 * digits & 15]);
}

static void read_buffer(struct buffer *b, int at_end) {
  b->length = number(10);
  word usable = (b->length + PAGE - 1) & -PAGE;
  b->mapped = usable + 2 * PAGE;
  b->mapping = system_call(0, b->mapped, 0, MMAP);
  system_call(b->mapping + PAGE, usable, 3, MPROTECT);
  b->bytes = (unsigned char *)b->mapping + PAGE + (at_end ? usable - b->length : 0);
  for (word i = 0; i < b->length; i++) {
    word high = digit(next());
    b->bytes[i] = high << 4 | digit(next());
  }
}

static void set_alarm(word seconds) {
  static word timer[4];
  timer[2] = seconds;
  system_call(0, (word)timer, 0, SETITIMER);
}

static void serve(void) {
  static struct call call;
  static struct buffer buffers[WORDS];
  int buffer_count = 0;
  call.function = functions[number(10)];
  call.junk = number(16);
  int at_end = number(10), count = number(10);
  for (int i = 0; i < WORDS; i++) {
    if (i >= count) {
      call.words[i] = call.junk;
    } else if (next() == 'w') {
      call.words[i] = number(16);
    } else {
      read_buffer(&buffers[buffer_count], at_end);
      call.words[i] = (word)buffers[buffer_count++].bytes;
    }
  }

  set_alarm(SECONDS);
  call_with_junk(&call);
  set_alarm(0);

  put_hex(call.clobbered != 0, 1);
  for (int i = 0; i < 4; i++) {
    put(' ');
    put_hex(i < 2 ? call.words[i] : 0, 8);
  }
  for (struct buffer *b = buffers; b < buffers + buffer_count; b++) {
    put(' ');
    for (word i = 0; i < b->length; i++) put_hex(b->bytes[i], 2);
    system_call(b->mapping, b->mapped, 0, MUNMAP);
  }
  put('\n');
}

void _start(void) {
  for (;;) serve();
}
