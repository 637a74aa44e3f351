// A region that stores through a pointer that was never set ends the program. It must not be skipped without a word.
// provokes: out-of-bounds
// status: 1
#include <stdio.h>

int main(void) {
  int done = 0;
  puts("ok");
#pragma omp target map(tofrom : done)
  {
    int *scratch;
    *scratch = 3;
    done = 1;
  }
  printf("the region returned, and done is %d\n", done);
}
