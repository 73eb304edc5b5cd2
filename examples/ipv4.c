#include "check.h"

struct header {
  uint32_t total_length, identification, dont_fragment, more_fragments, fragment_offset;
  uint32_t time_to_live, protocol, source, destination;
};

uint64_t ipv4_parse(struct header *header, const uint8_t *packet, uint64_t length);

int main(void) {
  uint8_t packet[] = {0x45, 0, 0x01, 0x54, 0xab, 0xcd, 0x21, 0x02, 64, 17, 0, 0,
                      192,  0, 2,    1,    198,  51,   100,  7,    1,  1,  1, 0};
  const struct header expected = {340, 0xabcd, 0, 1, 0x102, 64, 17, 0xc0000201, 0xc6336407};
  struct header header;
  check("size", ipv4_parse(&header, packet, 20) == 20);
  check("fields", !memcmp(&header, &expected, sizeof header));
  check("refuses a short packet", ipv4_parse(&header, packet, 19) == 0);
  packet[0] = 0x46;
  check("counts options", ipv4_parse(&header, packet, 24) == 24);
  check("refuses options past the end", ipv4_parse(&header, packet, 23) == 0);
  packet[0] = 0x44;
  check("refuses a size below 20", ipv4_parse(&header, packet, 24) == 0);
  packet[0] = 0x65;
  check("refuses version 6", ipv4_parse(&header, packet, 24) == 0);
}
