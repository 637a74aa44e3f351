// Whole programs get the meaning that kernels do, and tables of addresses keep their values at every level.
#include <limits.h>
#include <stdio.h>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

static float same(float value) { return value; }
static unsigned low_bits(int count) { return (1u << count) - 1; }

__attribute__((noinline)) static int punned(float *real, int *bits) {
  *real = 1;
  *bits = 0;
  return *real == 0;
}

__attribute__((noinline)) static int after_unset_test(int *cell) {
  int unset;
  if (unset) *cell = 1;
  return 7;
}

static int one(void) { return 1; }
static int two(void) { return 2; }
static const int cells[] = {10, 20, 30};

__attribute__((noinline)) static int from_tables(int index) {
  static int (*const functions[])(void) = {one, two, one};
  static const int *const places[] = {cells + 2, cells + 1, cells};
  static const struct __attribute__((packed)) { char tag; const char *name; } packed[] = {{1, "a"}, {2, "b"}};
  return functions[index]() + *places[index] + packed[index].name[0];
}

int main(void) {
  volatile int index = 1;
  float cell;
  int spare;
  CHECK((int)same(1e30f) == INT_MAX && (unsigned)same(-1) == 0);
  CHECK(low_bits(32) == UINT_MAX);
  CHECK(punned(&cell, (int *)&cell + index - 1));
  CHECK(after_unset_test(&spare) == 7);
  CHECK(from_tables(index) == 2 + 20 + 'b');
  if (!failures) puts("ok");
}
