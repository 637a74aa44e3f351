// Very large structures by value, and values that pass through empty assembly.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

struct large { char tag; int numbers[4000]; } original = {1, {[3999] = 7}};

__attribute__((noinline)) int spoil(struct large copy) {
  original.tag++;
  return copy.tag + copy.numbers[3999]++;
}

int (*volatile spoil_by_pointer)(struct large) = spoil;

int main(void) {
  CHECK(spoil(original) == 8 && spoil_by_pointer(original) == 9 && original.numbers[3999] == 7);

  int *pointer = &original.numbers[3999];
  long wide = 1L << 40, other;
  double real = 0.1;
  __asm__ volatile("" : "+r"(pointer), "+m"(original.tag), "+g"(wide) : : "memory");
  __asm__ volatile("" : "+r,m"(real));
  __asm__("" : "=r"(other) : "0"(pointer));
  CHECK(*pointer == 7 && wide == 1L << 40 && real == 0.1 && other == (long)&original.numbers[3999]);
  puts("ok");
}
