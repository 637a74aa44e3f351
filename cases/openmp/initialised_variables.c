// Variables that are declared for the device have their values and their sizes, whatever their initializers' layout.
#include <stdio.h>

#pragma omp declare target
struct { char letter; int number; } padded = {'a', 2};
int partly[100] = {1, 2};
static const struct { int low : 3, high : 9; } bits = {1, 200};
static union { char small; long large; } either = {5};
#pragma omp end declare target

int main(void) {
  int sum;
  partly[99] = 3000, padded.number = 40;
#pragma omp target update to(partly, padded)
#pragma omp target map(from : sum)
  sum = padded.letter + padded.number + partly[1] + partly[99] + bits.high + either.small;
  sum == 'a' + 40 + 2 + 3000 + 200 + 5 ? puts("ok") : printf("%d\n", sum);
}
