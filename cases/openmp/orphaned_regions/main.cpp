// Workers reach whatever the main thread's functions pass to a parallel region: temporaries, objects and structures by
// value. Kernels have their workers whatever they are named.
#include <cstdio>

#include "grid.h"

template <class Body> void team_for(const Body &body) {
#pragma omp parallel for
  for (int j = 0; j < 4; j++) body(j);
}

__attribute__((noinline)) void by_value(Grid grid) {
#pragma omp parallel for
  for (int j = 0; j < grid.count; j++) grid.cells[j] += 10;
}

struct Counter {
  int count = 0;
  __attribute__((noinline)) void add(int amount) {
#pragma omp atomic
    count += amount;
  }
};

__attribute__((noinline)) void row(int *cells) {
  Grid grid{cells, 4};
  grid.fill(), by_value(grid);
  Counter counter;
  counter.add(100);
  team_for([=](int j) { cells[j] += counter.count; });
}

// A lambda of `main` puts a `$` in the kernel's name.
template <class Body> int forall_wrapper(int *cells, Body body) {
  int last = -1;
#pragma omp target teams distribute map(cells[:8])
  for (int i = 0; i < 2; i++) {
    row(cells + 4 * i);
#pragma omp parallel for
    for (int j = 0; j < 4; j++) cells[4 * i + j] += body(j);
  }
#pragma omp target teams distribute parallel for lastprivate(last) schedule(dynamic)
  for (int i = 0; i < 100; i++) last = body(i);
  return last;
}

struct Owner {
  int *count = new int(0);
  ~Owner() { delete count; }
};

int main() {
  int cells[8] = {}, last = forall_wrapper(cells, [](int j) { return 1000 * j; }), seen = 0, sum = 0;
  Owner owner;
#pragma omp target teams private(owner) num_teams(1) map(seen)
#pragma omp parallel num_threads(8)
  {
#pragma omp atomic
    ++*owner.count;
#pragma omp barrier
#pragma omp single
    seen = *owner.count;
  }
#pragma omp target teams reduction(+ : sum) num_teams(2)
#pragma omp parallel
  {
#pragma omp for lastprivate(sum)
    for (int i = 0; i < 100; i++) sum = i;
  }
  bool is_right = cells[0] == 111 && cells[7] == 3111 && last == 99000 && seen == 8 && sum == 198;
  is_right ? puts("ok") : printf("%d %d %d %d %d\n", cells[0], cells[7], last, seen, sum);
}
