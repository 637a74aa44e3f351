// Barriers, reductions and dealt-out loops in regions that have only some of a team's threads.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d with %d: %s\n", __LINE__, wanted, #c); exit(1); } } while (0)

enum { MOST = 128, COUNT = 200 };

static void try_with(int wanted) {
  int threads = 0, mirrored = 0, after = 0, slots[MOST], order[COUNT], position = 0, last = 0;
  long dealt = 0;
#pragma omp target teams num_teams(1) thread_limit(MOST) \
    map(threads, mirrored, after, slots, order, position, last, dealt)
  {
#pragma omp parallel num_threads(wanted) reduction(+ : mirrored)
    {
      int me = omp_get_thread_num(), all = omp_get_num_threads();
      slots[me] = me;
#pragma omp barrier
      mirrored += slots[all - 1 - me];
#pragma omp single
      threads = all;
#pragma omp for schedule(dynamic, 3) reduction(+ : dealt) lastprivate(last)
      for (int i = -7; i < COUNT; i += 2) dealt += last = i;
#pragma omp for schedule(guided) ordered
      for (unsigned long i = 0; i < COUNT; i++) {
#pragma omp ordered
        order[position++] = i;
      }
    }
    int step = mirrored + 1;
#pragma omp parallel for reduction(+ : after)
    for (int i = 0; i < COUNT; i++) after += step;
  }
  CHECK(threads >= 1 && threads <= wanted && (wanted % 32 != 0 || threads == wanted));
  CHECK(mirrored == threads * (threads - 1) / 2 && after == COUNT * (mirrored + 1));
  CHECK(dealt == 100 * 100 - 16 && last == COUNT - 1 && position == COUNT);
  for (int i = 0; i < COUNT; i++) CHECK(order[i] == i);

  int visits[COUNT] = {0};
#pragma omp target teams distribute parallel for schedule(dynamic) num_threads(wanted) map(visits)
  for (int i = 0; i < COUNT; i++) visits[i]++;
  for (int i = 0; i < COUNT; i++) CHECK(visits[i] == 1);
}

int main(void) {
  int sizes[] = {1, 4, 31, 32, 40, 64, 100, MOST};
  for (int i = 0; i < 8; i++) try_with(sizes[i]);
  puts("ok");
}
