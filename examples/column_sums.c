#include "check.h"

enum { ROWS = 100, COLUMNS = 13 };

void column_sums(uint64_t out[COLUMNS], const void *table, uint64_t rows);

int main(void) {
  uint8_t table[ROWS][COLUMNS];
  uint64_t expected[COLUMNS] = {0}, found[COLUMNS];
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      expected[column] += table[row][column] = 7 * row + 31 * column;
  column_sums(found, table, ROWS);
  check("sums of 100 rows", memcmp(found, expected, sizeof found) == 0);
}
