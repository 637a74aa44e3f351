// Functions that are called through pointers know which thread they run on, and may start parallel regions.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp declare target
static int own_number(int offset) { return omp_get_thread_num() + offset; }

static int count_threads(int wanted) {
  int count = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : count)
  count++;
  return count;
}

__attribute__((noinline)) static int with_level(int value, ...) { return value + omp_get_level(); }

int (*volatile chosen[2])(int) = {own_number, count_threads};
#pragma omp end declare target

int main(void) {
  int seen[70], outer = 0;
#pragma omp target map(from : seen, outer)
  {
    void (*volatile release)(void *) = free;
    release(malloc(8));
    outer = chosen[1](45);
#pragma omp parallel num_threads(70)
    seen[omp_get_thread_num()] = chosen[0](100) + chosen[1](45) + with_level(3000, 1, 2.0);
  }
  outer == 45 && seen[0] == 3102 && seen[69] == 3171 ? puts("ok") : printf("%d %d %d\n", outer, seen[0], seen[69]);
}
