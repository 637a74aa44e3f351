// flags: -fopenmp
#include "scenario.h"

MAIN {
  int fixed = FIXED, sum = 0, cells[64] = {0};
  SCENARIO(short_section) {
#pragma omp target teams distribute parallel for map(tofrom : cells[0 : 63 + fixed])
    for (int i = 0; i < 64; i++) cells[i] = i;
  }
  SCENARIO(never_copied) {
#pragma omp target data map(alloc : cells)
    {
#pragma omp target update to(cells) if (fixed)
#pragma omp target map(tofrom : sum)
      sum += cells[5];
    }
  }
  SCENARIO(no_reduction) {
#pragma omp target parallel num_threads(32) map(tofrom : sum)
    if (fixed) {
#pragma omp critical
      sum += 2;
    } else {
      sum += 3;
    }
  }
}
