// What loops hand on from one iteration to another, or to the code after them: scans, linear variables,
// doacross dependences, and chunks that go to whichever thread is free.
#include <omp.h>
#include <stdio.h>

#define EXPECT(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), failures++))
static int failures;

enum { N = 200 };

int main(void) {
  int cells[N], sum = 10;
#pragma omp target parallel map(cells, sum)
  {
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) {
      cells[i] = sum;
#pragma omp scan exclusive(sum)
      sum += i;
    }
  }
  EXPECT(cells[0] == 10 && cells[2] == 11 && cells[N - 1] == sum - (N - 1) && sum == 10 + N * (N - 1) / 2);

  cells[0] = 1;
#pragma omp target parallel for ordered(1) map(cells)
  for (int i = 1; i < N; i++) {
#pragma omp ordered depend(sink : i - 1)
    cells[i] = cells[i - 1] + 2;
#pragma omp ordered depend(source)
  }
  EXPECT(cells[N - 1] == 2 * N - 1);

  // The first iteration lasts until all the others are done, so its thread must not have been dealt any of those.
  int done = 0, ran = 0;
#pragma omp target parallel for schedule(dynamic) num_threads(64) map(done)
  for (int i = 0; i < N; i++) {
    for (int others = i ? N - 1 : 0; others < N - 1;) {
#pragma omp atomic read
      others = done;
    }
#pragma omp atomic
    done++;
  }
  EXPECT(done == N);

#pragma omp target parallel map(ran) num_threads(50)
  for (int kind = omp_sched_static; kind <= omp_sched_auto; kind++) {
    omp_set_schedule(kind, kind - 1);
#pragma omp for schedule(runtime) nowait
    for (int i = 0; i < 10 * N; i++) {
#pragma omp atomic
      ran += i;
    }
  }
  EXPECT(ran == 4 * (10 * N - 1) * 10 * N / 2);

  int step = 5;
#pragma omp target parallel for linear(step : 2)
  for (int i = 0; i < N; i++) step += 2;
  EXPECT(step == 5 + 2 * N);
  if (!failures) puts("ok");
  return failures;
}
