// Each iteration runs once, though the chunk times the number of threads or teams overflows.
#include <stdio.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CHECK(Index, ...)                                                                       \
  {                                                                                             \
    int sum = 0, last = -1;                                                                     \
    PRAGMA(omp target __VA_ARGS__ reduction(+ : sum) lastprivate(last) map(sum, last))          \
    for (Index i = 0; i < count; i++) sum += i, last = i;                                       \
    if (sum != count * (count - 1) / 2 || last != count - 1)                                    \
      return printf("line %d, chunk %d: sum %d, last %d\n", __LINE__, chunk, sum, last), 1;     \
  }

int main(void) {
  int count = 300, chunks[] = {2, 7, 299, 300, 1 << 25, 100000000, 0x7fffffff};
  for (int each = 0; each < 7; each++) {
    int chunk = chunks[each];
    CHECK(int, parallel for schedule(static, chunk) num_threads(128))
    CHECK(unsigned, teams distribute parallel for dist_schedule(static, chunk) schedule(static, chunk) num_teams(64))
    CHECK(int, parallel for schedule(dynamic, chunk))
  }
  puts("ok");
}
