// status: 7
// Any number of handlers run once each, though they register more and call exit themselves. Destructors follow. The
// program's own definitions replace the library's, and names that only POSIX reserves are free for other uses.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int read = 1, sleep = 2;
static int counted;

int abs(int x) { return 40 + x; }

static void count(void) { counted++; }
static void late(void) { puts("registered during exit"); }
static void last(void) { printf("%d counted\n", counted); }

static void again(void) {
  atexit(late);
  exit(7);
}

__attribute__((destructor)) static void destructor(void) { puts("destructor"); }

int main(void) {
  int (*volatile own)(int) = abs;
  printf("%d %ld %d\n", own(read + sleep), atol("-5"), remove("/no/such/file") + (clock() >= 0));
  atexit(last);
  for (int i = 0; i < 100; i++) atexit(i == 50 ? again : count);
  return 3;
}
