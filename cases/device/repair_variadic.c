// A structure among variadic arguments keeps its padding and its alignment.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

struct __attribute__((aligned(32))) spaced { double x; };
struct mixed { char c; long l; short s; } global = {1, 20, 300};
struct bits { int low : 3; };

__attribute__((noinline)) double after_an_int(int unused, ...) {
  va_list list;
  va_start(list, unused);
  int first = va_arg(list, int);
  struct mixed second = va_arg(list, struct mixed), third = va_arg(list, struct mixed);
  int fourth = va_arg(list, struct bits).low;
  fourth += va_arg(list, struct bits).low;
  double fifth = va_arg(list, struct spaced).x;
  va_end(list);
  return first + second.c + second.l + second.s + third.l + fourth + fifth;
}

int main(void) {
  struct mixed local = {0, 4000, 0};
  CHECK(after_an_int(0, 50000, global, local, (struct bits){2}, (struct bits){3}, (struct spaced){0.5}) == 54326.5);
  puts("ok");
}
