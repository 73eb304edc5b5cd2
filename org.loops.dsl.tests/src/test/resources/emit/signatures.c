/* Calls signatures.jazz through its generated header, as C and as C++. */
#include <assert.h>
#include <stdalign.h>

#include "generated.h"

int main(void) {
  nothing();
  struct pair_results results = pair(7, -3);
  assert(results.first == 8 && results.second == -4);

  alignas(32) const uint8_t in[32] = {21};
  uint32_t out[8];
  double_(out, in);
  assert(out[0] == 42);

  assert(_mm_cvtsi128_si32(lanes__add(_mm_set1_epi64x(2), _mm_set1_epi64x(3))) == 5);
}
