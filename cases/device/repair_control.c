// Computed goto, alloca and variable-length arrays.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

static int interpret(const unsigned char *code) {
  static void *const handlers[] = {&&stop, &&increment, &&twice, &&increment};
  static const int distances[] = {&&stop - &&stop, &&negate - &&stop};
  int value = 0;
  goto *handlers[*code++];
increment:
  value++;
  goto *handlers[*code++];
twice:
  value *= 2;
  goto *(&&stop + distances[*code++]);
negate:
  value = -value;
  goto *handlers[*code++];
stop:
  return value;
}

__attribute__((noinline)) static long fill(char *bytes, int count) {
  long total = 0;
  for (int i = 0; i < count; i++) total += bytes[i] = i % 100;
  return total;
}

static int last;

// The optimiser must not take this for a function that never calls itself.
static int deepest(int n) {
  int row[n + 1];
  last = row[n] = n;
  if (n) deepest(n - 1);
  return last + row[n];
}

static int trace(int n, int matrix[n][n]) {
  int total = 0;
  for (int i = 0; i < n; i++) total += matrix[i][i];
  return total;
}

volatile int size = 1000;

int main(void) {
  const unsigned char *volatile program = (const unsigned char[]){1, 3, 2, 1, 1, 0};
  CHECK(interpret(program) == -3);

  char *first = __builtin_alloca(size), *second = __builtin_alloca(size + 1);
  CHECK(fill(first, size) == 49500 && fill(second, size + 1) == 49500 && first[999] == 99);
  // Far more than the stack holds, unless each array is given back.
  for (int i = 0; i < 300; i++) {
    char scratch[4 * size + i];
    CHECK(fill(scratch, 3) == 3);
  }
  int n = size / 250, matrix[n][n];
  for (int i = 0; i < n * n; i++) matrix[i / n][i % n] = i;
  CHECK(sizeof matrix == 64 && trace(n, matrix) == 30 && deepest(n) == 4);
  CHECK(__builtin_frame_address(0));
  puts("ok");
}
