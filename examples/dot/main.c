// A program whose offloaded loop is in a library.
#include <stdio.h>

double dot(int n, const double *x, const double *y);

int main(void) {
  double x[] = {1, 2, 3}, y[] = {4, 5, 6}, product = dot(3, x, y);
  printf("%g\n", product);
  return product != 32;
}
