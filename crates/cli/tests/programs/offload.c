// Does what its argument names. A comment of that name marks the line that a message should give.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ASKED(action) (strcmp(argv[1], action) == 0)

void __tgt_set_info_flag(unsigned);

// It runs after the program has unregistered its image.
__attribute__((destructor(101))) static void at_the_very_end(void) {
  if (!getenv("LATE")) return;
  int cell = 1;
#pragma omp target map(cell)
  cell += !omp_is_initial_device();
  printf("%d\n", cell);
}

static void add_one(int *cell) {
#pragma omp target is_device_ptr(cell)
  ++*cell; // adds
}

int main(int count, char **argv) {
  int cells[8] = {0}, *pointer = cells, *nothing = NULL, result = 0, other = 0; // cells
  puts("started");
  if (ASKED("extend") || ASKED("overrun") || ASKED("fork")) {
#pragma omp target enter data map(to : cells[0:4])
  }
  if (ASKED("fork") && fork() > 0) return wait(&result), WEXITSTATUS(result);
  if (ASKED("extend") || ASKED("fork")) {
#pragma omp target enter data map(to : cells[2:6]) // extend
  } else if (ASKED("overrun")) {
#pragma omp target update from(cells[0:5]) // overrun
  } else if (ASKED("absent")) {
#pragma omp target enter data map(present, to : cells) // absent
  } else if (ASKED("null")) {
#pragma omp target enter data map(to : nothing[0:4]) // null
  } else if (ASKED("negative")) {
#pragma omp target enter data map(to : cells[0:-count]) // negative
  } else if (ASKED("stride")) {
#pragma omp target update to(cells[0:2:count]) // stride
  } else if (ASKED("subscript")) {
    int cube[2][4][4];
#pragma omp target update to(cube[1][0:2][0:2]) // subscript
  } else if (ASKED("beside")) {
    struct { int one, other; } pair;
    int grid[4][4];
#pragma omp target update to(grid[0:2][0:2], pair.one, pair.other) // beside
  } else if (ASKED("unmapped")) {
#pragma omp target // unmapped
    *pointer = 1;
  } else if (ASKED("accessible")) {
    printf("%d\n", omp_target_is_accessible(cells, sizeof cells, 0));
  } else if (ASKED("stale") || ASKED("beyond")) {
#pragma omp target data map(pointer[0:7]) use_device_ptr(pointer)
    {
      nothing = pointer;
      if (ASKED("beyond")) add_one(nothing + 7);
    }
#pragma omp target data map(pointer[0:7])
    add_one(nothing);
  } else if (ASKED("often")) {
    for (int round = 0; round < 50; round++) {
#pragma omp target map(pointer[0:1 + round % 8], result)
      result += ++pointer[0];
    }
    printf("%d\n", result);
  } else if (ASKED("where")) {
#pragma omp target map(from : result, other)
    result = omp_is_initial_device(), other = omp_get_device_num();
    printf("%s %d of %d\n", result ? "host" : "device", other, omp_get_num_devices());
  } else if (ASKED("shape")) {
#pragma omp target teams distribute parallel for map(from : result, other)
    for (int i = 0; i < 1000; i++)
      if (i == 0) result = omp_get_num_teams(), other = omp_get_num_threads();
    printf("%d teams of %d\n", result, other);
  } else if (ASKED("allocate")) {
#pragma omp target map(from : result)
    {
      void *volatile block = malloc(16 << 20);
      result = block != NULL;
    }
    puts(result ? "granted" : "refused");
  } else {
    if (ASKED("flag")) __tgt_set_info_flag(8);
#pragma omp target enter data map(to : pointer[0:0])
#pragma omp target data map(cells)
#pragma omp target map(cells[0:4]) // sum
    cells[0] += count;
  }
}
