// A lastprivate variable gets the last iteration's value under every schedule, whichever thread runs that iteration.
#include <stdio.h>

static int failures;

#define TRY(Index, ...)                                                                     \
  {                                                                                         \
    int last = -1;                                                                          \
    _Pragma(#__VA_ARGS__) for (Index i = 0; i < count; i++) last = i;                       \
    if (last != count - 1) printf("%s: %d of %d\n", #__VA_ARGS__, last, count), failures++; \
  }
#define COMBINED(Index, ...) TRY(Index, omp target teams distribute parallel for lastprivate(last) map(last) __VA_ARGS__)

int main(void) {
  for (int count = 1; count < 30000; count = 7 * count + 1) {
    COMBINED(int, )
    COMBINED(int, schedule(static))
    COMBINED(long, schedule(guided) dist_schedule(static, 50))
    COMBINED(int, num_threads(7))
    COMBINED(unsigned, num_teams(3) dist_schedule(static))
    TRY(unsigned, omp target parallel for lastprivate(last) map(last) num_threads(12))
    COMBINED(int, schedule(static, 5))
  }

  int counter = -1, by_task = -1;
#pragma omp target teams loop lastprivate(counter) map(counter)
  for (counter = 0; counter < 1000; counter++) {}
#pragma omp target map(by_task)
#pragma omp taskloop lastprivate(by_task)
  for (int i = 0; i < 1000; i++) by_task = i;
  if (counter != 1000 || by_task != 999) printf("loop: %d, taskloop: %d\n", counter, by_task), failures++;
  if (!failures) puts("ok");
}
