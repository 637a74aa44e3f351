// lastprivate(conditional:) gives the value from the last iteration that assigned one.
// flags: -Wno-pass-failed
#include <stdio.h>

#define EXPECT(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), failures++))
static int failures;

enum { N = 200 };

int main(void) {
  int last = -1, cells[N];
#pragma omp target parallel for lastprivate(conditional : last) map(tofrom : last)
  for (int i = 0; i < 1000; i++)
    if (i % 300 == 7) last = i;
  EXPECT(last == 907);

  // Each team has a result of its own, a later run starts afresh, and without an assignment the value stays.
  int found[4][3];
#pragma omp target teams distribute num_teams(4) map(from : found)
  for (int team = 0; team < 4; team++) {
    for (int round = 0; round < 3; round++) {
      int latest = -1;
#pragma omp parallel for lastprivate(conditional : latest)
      for (unsigned i = 0; i < N; i++) {
        if (round < 2 && i < 150 - 100 * round + team) latest = i;
      }
      found[team][round] = latest;
    }
  }
  for (int team = 0; team < 4; team++) EXPECT(found[team][0] == 149 + team && found[team][1] == 49 + team && found[team][2] == -1);

#pragma omp target teams distribute parallel for map(from : cells)
  for (int i = 0; i < N; i++) {
    int latest = -1;
#pragma omp simd lastprivate(conditional : latest)
    for (int j = 0; j < 8; j++) {
      if (j < i % 8) latest = i + j;
    }
    cells[i] = latest;
  }
  for (int i = 0; i < N; i++) EXPECT(cells[i] == (i % 8 ? i + i % 8 - 1 : -1));

  if (!failures) puts("ok");
  return failures;
}
