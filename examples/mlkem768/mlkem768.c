#include "../check.h"

enum { EK = 1184, DK = 2400, C = 1088 };

void mlkem768_keypair(uint8_t pk[EK], uint8_t sk[DK], const uint8_t coins[64]);
void mlkem768_enc(uint8_t ct[C], uint8_t ss[32], const uint8_t pk[EK], const uint8_t coins[32]);
void mlkem768_dec(uint8_t ss[32], const uint8_t ct[C], const uint8_t sk[DK]);

/* The expected secrets are those of Bouncy Castle. Real coins must be random. */
int main(void) {
  uint8_t coins[64], pk[EK], sk[DK], ct[C], sent[32], received[32];
  for (int i = 0; i < 64; i++) coins[i] = i;

  mlkem768_keypair(pk, sk, coins);
  mlkem768_enc(ct, sent, pk, coins);
  check_hex("encapsulation", sent, "42f558b0bc5d700a911b0fc67f62376f7aee4667f1969e03f18bdfdf3c59fbdc");

  mlkem768_dec(received, ct, sk);
  check("decapsulation", memcmp(received, sent, 32) == 0);

  ct[0] ^= 1;
  mlkem768_dec(received, ct, sk);
  check_hex("rejection", received, "9e51562e9a581c5c19710dd3157c0582ede68ffbf0769ec53ad7e439d1a9beec");
}
