#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

uint64_t server_name(const uint8_t **name, const uint8_t *record, uint64_t length);

static const char HELLO[] =
    "\x16\x03\x01\x00\x50"                 /* the record */
    "\x01\x00\x00\x4c"                     /* the handshake message */
    "\x03\x03"                             /* the version */
    "thirty-two bytes, at random: 123"     /* the random bytes */
    "\x02\xaa\xbb"                         /* the session */
    "\x00\x02\x13\x01"                     /* the ciphers */
    "\x01\x00"                             /* the compression methods */
    "\x00\x1f"                             /* the extensions: */
    "\x00\x2b\x00\x03\x02\x03\x04"         /* supported versions */
    "\x00\x17\x00\x00"                     /* extended master secret */
    "\x00\x00\x00\x10\x00\x0e\x00\x00\x0b" /* server name */
    "example.org";
enum { SIZE = sizeof HELLO - 1 };

int main(void) {
  /* Each input ends where an unreadable page begins. */
  long page = sysconf(_SC_PAGESIZE);
  uint8_t *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check("guards the input", pages != MAP_FAILED && !mprotect(pages + page, page, PROT_NONE));
  uint8_t *end = pages + page;
  const uint8_t *name;

  uint64_t length = server_name(&name, memcpy(end - SIZE, HELLO, SIZE), SIZE);
  check("finds the name", length == 11 && !memcmp(name, "example.org", 11));

  int refused = 1;
  for (int size = 0; size < SIZE; size++) {
    refused &= server_name(&name, memcpy(end - size, HELLO, size), size) == 0;
  }
  check("refuses each truncation", refused);

  int inside = 1;
  for (int at = 0; at < SIZE; at++) {
    for (int byte = 0; byte < 256; byte++) {
      uint8_t *record = memcpy(end - SIZE, HELLO, SIZE);
      record[at] = byte;
      length = server_name(&name, record, SIZE);
      inside &= length == 0 || (name >= record && name + length <= end);
    }
  }
  check("stays inside whichever byte is wrong", inside);
}
