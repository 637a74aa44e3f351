// The definitions, which main.c never sees.
#include <stdarg.h>

struct pair { long first, second; };
struct nothing {};

int calls;

int add(a, b) { return a + b; }
double mix(c, f, l) char c; float f; long l; { return c + f + l; }
int ignores_all(void) { return 7; }
void returns_nothing(void) { calls++; }
int takes_two(int first, int second) { return first - second; }
long swap_and_subtract(struct pair pair) { return pair.second - pair.first; }
int never_declared(int x) { return x * x; }
struct nothing pass_nothing(struct nothing nothing, int *seen) { *seen = 1; return nothing; }

long sum(int count, ...) {
  va_list list;
  long total = 0;
  va_start(list, count);
  while (count--) total += va_arg(list, long);
  va_end(list);
  return total;
}
