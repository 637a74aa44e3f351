// Prints what it and part.c compute: in target regions with -fopenmp, and else as a whole program. With ACROSS_FILES,
// its device code uses part.c's.
#include <stdio.h>

int sum_of_scaled(int count, int scale);

#pragma omp declare target
#ifdef ACROSS_FILES
int square(int x);
extern int offset;
#else
static int square(int x) { return x * x; }
static int offset = 5;
#endif
#pragma omp end declare target

static int count;
__attribute__((constructor)) static void set_count(void) { count = 100; }

int main(void) {
  int total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < 10; i++) total += square(i) + offset;
  printf("%d %d\n", total, sum_of_scaled(count, 3));
}
