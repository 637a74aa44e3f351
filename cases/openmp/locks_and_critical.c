// Mutual exclusion between the threads of a warp, between warps and between teams.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

int main(void) {
  int all = 0, some = 0, ordered = 0;
#pragma omp target teams distribute parallel for num_teams(4) map(all, some, ordered)
  for (int i = 0; i < 600; i++) {
#pragma omp critical
    all++;
    if (i % 3 == 0) {
#pragma omp critical(other)
      some += 2;
    }
#pragma omp atomic seq_cst
    ordered++;
  }
  CHECK(all == 600 && some == 400 && ordered == 600);

  int locked = 0, nested = 0, threads = 0, tries[3];
#pragma omp target map(locked, nested, threads, tries)
  {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    tries[0] = omp_test_lock(&lock);
    tries[1] = omp_test_lock(&lock);
    omp_unset_lock(&lock);
#pragma omp parallel num_threads(64)
    {
      omp_set_lock(&lock);
      locked++;
      threads = omp_get_num_threads();
      omp_unset_lock(&lock);
      omp_set_nest_lock(&nest);
      nested += omp_test_nest_lock(&nest);
      omp_unset_nest_lock(&nest);
      omp_unset_nest_lock(&nest);
    }
    tries[2] = omp_test_lock(&lock);
  }
  CHECK(tries[0] && !tries[1] && tries[2]);
  CHECK(threads == 64 && locked == 64 && nested == 128);
  puts("ok");
}
