// Calls without a prototype, or with the wrong one, work as they do on a CPU: in one file, across files, by pointer.
// flags: -std=gnu89 -w
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

struct pair { long first, second; };
struct nothing {};

int add();
double mix();
long sum();
int ignores_all();
int returns_nothing(void);
int takes_two(int first, ...);
long swap_and_subtract();
struct nothing pass_nothing(struct nothing, int *);

static int defined_below();
static int twice(int x) { return 2 * x; }
static void count(void) { extern int calls; calls++; }

int (*volatile unspecified)() = twice;
void (*volatile drops_result)(int) = (void (*)(int))twice;
int (*volatile passes_more)(int, char *, double) = (int (*)(int, char *, double))twice;
int (*volatile wants_result)(int) = (int (*)(int))count;
long (*volatile not_variadic)(int, long, long) = (long (*)(int, long, long))sum;
long (*volatile variadic)(int, ...) = (long (*)(int, ...))sum;

main() {
  extern int calls;
  struct pair pair = {3, 10};
  struct nothing nothing;
  int seen = 0;

  CHECK(add(2, 3) == 5);
  CHECK(add(2, 3, 4) == 5);
  CHECK(mix('a', 0.5f, 2L) == 99.5);
  CHECK(sum(0) == 0 && sum(1, 5L) == 5 && sum(3, 1L, 20L, 300L) == 321);
  CHECK(ignores_all(1, 2.0, "three") == 7);
  CHECK(takes_two(7, 2) == 5);
  CHECK(swap_and_subtract(pair, 0) == 7);
  CHECK(defined_below(6, 7, 8) == 42);
  CHECK(never_declared(4) == 16);
  returns_nothing();
  pass_nothing(nothing, &seen);
  CHECK(seen == 1 && calls == 1);

  CHECK(unspecified(4) == 8 && unspecified(5, 6) == 10);
  drops_result(1);
  CHECK(passes_more(21, "", 1.0) == 42);
  wants_result(0);
  CHECK(calls == 2);
  CHECK(not_variadic(2, 40, 2) == 42 && variadic(2, 40L, 2L) == 42);
  puts("ok");
  return 0;
}

static int defined_below(a, b) { return a * b; }
