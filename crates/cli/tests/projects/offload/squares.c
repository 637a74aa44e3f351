#include <omp.h>

// The sum of the squares below `count`. What the host computes counts for nothing.
int sum_of_squares(int count) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += omp_is_initial_device() ? 0 : i * i;
  return sum;
}
