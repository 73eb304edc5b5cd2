#include "check.h"

uint64_t base64_encode(char *out, const void *in, uint64_t length);
int64_t base64_decode(void *out, const char *in, uint64_t length);

int main(void) {
  /* The test vectors of RFC 4648. */
  const char *texts[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  char out[16];
  for (int length = 0; length <= 6; length++) {
    size_t size = strlen(texts[length]);
    check("encodes", base64_encode(out, "foobar", length) == size && !memcmp(out, texts[length], size));
    check("decodes", base64_decode(out, texts[length], size) == length && !memcmp(out, "foobar", length));
  }
  check("refuses a bad character", base64_decode(out, "Zm9*", 4) == -1);
  check("refuses missing padding", base64_decode(out, "Zm8", 3) == -1);
  check("refuses padding in the middle", base64_decode(out, "Zg==Zg==", 8) == -1);
  check("refuses stray bits", base64_decode(out, "Zh==", 4) == -1);
}
