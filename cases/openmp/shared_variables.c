// A variable that OpenMP shares is one variable, wherever clang would have put it.
#include <omp.h>
#include <stdio.h>

#define EXPECT(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), failures++))
static int failures;

#pragma omp declare target
__attribute__((noinline)) static void add(int *to, int amount) {
#pragma omp atomic
  *to += amount;
}

// Its variables are the main thread's, in a function of its own.
__attribute__((noinline)) static int sum_below(int n) {
  int total = 0, cells[3000];
#pragma omp parallel for
  for (int i = 0; i < n; i++) cells[i] = i, add(&total, 1);
  for (int i = 0; i < n; i++) total += cells[i];
  return total;
}
#pragma omp end declare target

int main(void) {
  int flag = 0, seen[64], count = 0, sum = 0, total = 0;
#pragma omp target map(from : seen)
#pragma omp parallel num_threads(64)
  {
    if (omp_get_thread_num() == 40) flag = 7;
#pragma omp barrier
    seen[omp_get_thread_num()] = flag;
  }
  EXPECT(seen[0] == 7 && seen[63] == 7 && flag == 0);

#pragma omp target teams reduction(+ : count) num_teams(3) thread_limit(50)
#pragma omp parallel
  add(&count, 1);
  EXPECT(count == 150);

#pragma omp target map(from : seen)
#pragma omp parallel num_threads(64)
  {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 100; i++) sum += i;
    seen[omp_get_thread_num()] = sum;
  }
  EXPECT(seen[0] == 4950 && seen[63] == 4950);

  int *published[1];
#pragma omp target parallel map(alloc : published) map(from : seen) num_threads(64)
  {
    int own = 100 + omp_get_thread_num(), pair[2] = {0};
    if (own == 133) published[0] = &own;
#pragma omp single copyprivate(pair)
    pair[0] = 1000, pair[1] = 2000;
    seen[omp_get_thread_num()] = *published[0] + pair[0] + pair[1];
#pragma omp barrier
  }
  EXPECT(seen[0] == 3133 && seen[63] == 3133);

#pragma omp target map(from : total)
  {
    _Alignas(64) char large[20000];
#pragma omp parallel for
    for (int i = 0; i < sizeof large; i++) large[i] = i % 5;
    total = sum_below(3000) + sum_below(2) + large[19999];
  }
  EXPECT(total == 3000 + 2999 * 1500 + 3 + 4);

#pragma omp target parallel map(from : seen) num_threads(64)
  {
    int cells[2];
#pragma omp allocate(cells) allocator(omp_large_cap_mem_alloc)
    cells[1] = omp_get_thread_num();
#pragma omp barrier
    seen[omp_get_thread_num()] = cells[1];
  }
  EXPECT(seen[0] == 0 && seen[63] == 63);
  if (!failures) puts("ok");
  return failures;
}
