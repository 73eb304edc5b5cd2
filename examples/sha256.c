/* The examples that NIST publishes for FIPS 180-4. */
#include "check.h"

void sha256(uint8_t digest[32], const void *message, uint64_t length);

static void check_digest(const char *what, const char *message, const char *hex) {
  uint8_t digest[32];
  sha256(digest, message, strlen(message));
  check_hex(what, digest, hex);
}

int main(void) {
  static char million[1000001];
  memset(million, 'a', 1000000);
  check_digest("no bytes", "", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  check_digest("one block", "abc",
               "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  check_digest("two blocks", "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
               "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  check_digest("a million bytes", million,
               "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}
