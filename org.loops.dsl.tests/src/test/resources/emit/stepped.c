#include <stdint.h>

uint64_t outer(uint64_t x);

int main(void) { return outer(1) != 111; }
