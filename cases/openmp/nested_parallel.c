// What an inner parallel region stores in a variable of the outer one is seen there.
// flags: -O2
#include <stdio.h>

int main(void) {
  int total = 0;
#pragma omp target parallel for map(total) num_threads(4)
  for (int row = 0; row < 4; row++) {
    int count = 0;
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < 1000; i++) count++;
#pragma omp atomic
    total += count;
  }
  total == 4000 ? puts("ok") : printf("%d, not 4000\n", total);
}
