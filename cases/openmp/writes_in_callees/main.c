// What a function of another file writes through its argument reaches a team's variable or a global.
#include <omp.h>
#include <stdio.h>

#pragma omp declare target
int global;
void set(int *cell, int value);
int get(const int *cell);
#pragma omp end declare target

int main(void) {
  enum { TEAMS = 8 };
  int seen[TEAMS], winners[TEAMS] = {0}, last = 0;
#pragma omp target teams distribute num_teams(TEAMS) map(from : seen) map(winners)
  for (int team = 0; team < TEAMS; team++) {
    int first, second;
    omp_lock_t lock;
    set(&first, team);
    set(&second, 100);
    omp_init_lock(&lock);
#pragma omp parallel num_threads(32)
    if (omp_test_lock(&lock)) winners[team]++, seen[team] = get(&first) + get(&second);
  }
#pragma omp target
  set(&global, 7);
#pragma omp target map(from : last)
  last = get(&global);
  for (int team = 0; team < TEAMS; team++)
    if (winners[team] != 1 || seen[team] != 100 + team) return printf("FAIL team %d\n", team);
  puts(last == 7 ? "ok" : "FAIL global");
}
