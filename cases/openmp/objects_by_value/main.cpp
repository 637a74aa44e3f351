// In a region, a function works on the very object that its caller made for a by-value parameter.
#include <stdio.h>

#include "objects.h"

#pragma omp begin declare target
// The other file has a function of this name too.
static void hidden(Owner owner) {
  ++*owner.count;
  owner.consume();
}

static void in_parallel(Owner owner) {
#pragma omp parallel num_threads(2)
#pragma omp single
  owner.consume();
}
#pragma omp end declare target

int main() {
  int counts[6] = {};
#pragma omp target map(counts)
  {
    hidden(Owner(counts));
    take_elsewhere(Owner(counts + 1));
    volatile Taker takers[] = {hidden, take_elsewhere, private_taker()};
    for (int i = 0; i < 3; i++) takers[i](Owner(counts + 2 + i));
    in_parallel(Owner(counts + 5));
  }
  const int expected[] = {2, 1, 2, 1, 1, 1};
  for (int i = 0; i < 6; i++)
    if (counts[i] != expected[i]) return printf("FAIL: counts[%d] is %d\n", i, counts[i]), 1;
  puts("ok");
}
