// Each iteration runs once for any shape, launches keep to their clauses, and host threads share a device.
// flags: -fopenmp-extensions
#include <omp.h>
#include <ompx.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

enum { MOST = 9000 };

// Without a count of teams the runtime chooses one.
static void visit(int *visits, long count, int teams) {
  long sum = 0, last = -1;
  int seen_teams = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(32) map(visits[0:count], last) \
    reduction(+ : sum) lastprivate(last) map(from : seen_teams)
  for (long i = 0; i < count; i++) {
    visits[i]++, sum += i, last = i;
    if (i == 0) seen_teams = omp_get_num_teams();
  }
  CHECK(sum == count * (count - 1) / 2 && last == count - 1 && (!teams || seen_teams == teams));
  for (long i = 0; i < count; i++) CHECK(visits[i]-- == 1);
}

static void chunks_that_the_program_chose(void) {
  int team[200];
  short visits = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32) dist_schedule(static, 32) \
    map(from : team) map(visits)
  for (int i = 0; i < 200; i++) {
    team[i] = omp_get_team_num();
#pragma omp atomic
    visits++;
  }
  CHECK(visits == 200);
  for (int i = 0; i < 200; i++) CHECK(team[i] == i / 32 % 2);
}

static void bare_kernel(void) {
  int mirrored[2][40];
#pragma omp target teams ompx_bare num_teams(2) thread_limit(40) ompx_dyn_cgroup_mem(60000) map(from : mirrored)
  {
    int *shared = (int *)llvm_omp_target_dynamic_shared_alloc() + 14000, thread = ompx_thread_id_x();
    shared[thread] = 100 * ompx_block_id_x() + thread;
    ompx_sync_block_acq_rel();
    mirrored[ompx_block_id_x()][thread] = shared[ompx_block_dim_x() - 1 - thread];
  }
  for (int i = 0; i < 80; i++) CHECK(mirrored[i / 40][i % 40] == 100 * (i / 40) + 39 - i % 40);
}

// The table comes and goes as the threads' regions overlap.
static void many_host_threads(void) {
  int table[64], totals[4] = {0};
  for (int i = 0; i < 64; i++) table[i] = i;
#pragma omp parallel for num_threads(4)
  for (int thread = 0; thread < 4; thread++)
    for (int round = 0; round < 32; round++) {
#pragma omp target map(to : table) map(tofrom : totals[thread:1])
      totals[thread] += table[round + thread];
    }
  for (int thread = 0; thread < 4; thread++) CHECK(totals[thread] == 496 + 32 * thread);
  CHECK(!omp_target_is_present(table, omp_get_default_device()));
}

int main(void) {
  static int visits[MOST];
  long counts[] = {1, 32, 33, 130, MOST};
  for (int i = 0; i < 5; i++)
    for (int teams = 0; teams <= 4; teams += 2) visit(visits, counts[i], teams);
  chunks_that_the_program_chose();
  bare_kernel();
  many_host_threads();
  puts("ok");
  return 0;
}
