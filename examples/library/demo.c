// demo.c
#include <stdint.h>
#include <stdio.h>

uint64_t count_bright(const uint8_t *pixels, uint64_t length);

int main(void) {
  uint8_t pixels[1000];
  for (int i = 0; i < 1000; i++) pixels[i] = i;
  printf("%d bright pixels\n", (int)count_bright(pixels, 1000));
}
