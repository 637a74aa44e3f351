// Gives a region the kind of host pointer that its argument names.
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#pragma omp requires unified_shared_memory

#define ASKED(action) (strcmp(argv[1], action) == 0)
enum { BYTES = 16 << 20 };

static void fill(int *cells, int step) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(32)
  for (int i = 0; i < 64; i++) cells[i * step] = i; // writes
}

int main(int count, char **argv) {
  static const int constants[64] = {1};
  int *cells = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  puts("started");
  if (!ASKED("early")) fill(cells, 1);
  if (ASKED("null")) cells = NULL;
  if (ASKED("constant")) cells = (int *)constants;
  if (ASKED("protected")) mprotect(cells, BYTES, PROT_READ);
  if (ASKED("unmapped") || ASKED("early")) munmap(cells, BYTES);
  // The device's first threads get their stacks from the top of the hole.
  if (ASKED("early")) cells += (BYTES - (4 << 20)) / sizeof *cells;
  if (ASKED("file")) cells = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0);
  if (ASKED("overrun")) cells = omp_target_alloc(63 * sizeof *cells, 0);
  fill(cells, !ASKED("race"));
  printf("%d\n", cells[63]);
}
