// The other half of main.c.
#include <stdlib.h>

#pragma omp declare target
int square(int x) { return x * x; }
int offset = 5;
#pragma omp end declare target

int sum_of_scaled(int count, int scale) {
  int *terms = malloc(count * sizeof *terms), last = -1, sum = 0;
#pragma omp target teams distribute parallel for map(from : terms[0 : count]) map(last) lastprivate(last)
  for (int i = 0; i < count; i++) terms[last = i] = scale * i;
  for (int i = 0; i <= last; i++) sum += terms[i];
  free(terms);
  return sum;
}
