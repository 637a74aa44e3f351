// Map types and modifiers, members and attached pointers, strided updates, and the clauses that pass device addresses.
// flags: -fopenmp-extensions
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define PRESENT(p) omp_target_is_present(p, 0)
#define ON_DEVICE(x) (*(__typeof__(x) *)fetch(&(x), &(__typeof__(x)){0}, sizeof(x)))

static void *fetch(const void *host, void *value, size_t size) {
  CHECK(PRESENT(host));
  CHECK(omp_target_memcpy(value, omp_get_mapped_ptr(host, 0), size, 0, 0, omp_get_initial_device(), 0) == 0);
  return value;
}

static void counts(void) {
  int a[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *p = a, *q = a + 4;
#pragma omp target data map(ompx_hold, to : a)
  {
#pragma omp target exit data map(delete : a)
    CHECK(PRESENT(a));
    a[0] = 10;
#pragma omp target data map(present, close, always, to : a[0:1])
    CHECK(ON_DEVICE(a[0]) == 10);
  }
  CHECK(!PRESENT(a));

  // A construct counts once, however many of its items share the storage.
#pragma omp target enter data map(to : a)
#pragma omp target enter data map(to : p[0:4], q[0:4])
#pragma omp target exit data map(release : a)
  CHECK(PRESENT(a));
  a[0] = a[7] = 0;
#pragma omp target exit data map(from : p[0:4], q[0:4])
  CHECK(!PRESENT(a) && a[0] == 10 && a[7] == 8);

#pragma omp target enter data map(alloc : p[0:0])
  CHECK(!PRESENT(a));
#pragma omp target enter data map(alloc : p[0:8])
#pragma omp target exit data map(delete : p[0:0])
  CHECK(!PRESENT(a));
#pragma omp target update from(a)
#pragma omp target exit data map(from : a)
  CHECK(a[0] == 10);
}

struct Record {
  char unmapped[20];
  int first;
  double *values, last;
};

static void members(void) {
  double values[4] = {1, 2, 3, 4}, elsewhere;
  struct Record r = {"host", 7, values, 0.5};
#pragma omp target data map(tofrom : r.first, r.values, r.last) map(to : r.values[1:3])
  {
    CHECK(!PRESENT(r.unmapped) && !PRESENT(values));
    CHECK((uintptr_t)omp_get_mapped_ptr(&r.last, 0) % sizeof(double) == 0);
    double *attached = (double *)omp_get_mapped_ptr(values + 1, 0) - 1;
    CHECK(ON_DEVICE(r.values) == attached && ON_DEVICE(r.first) == 7);
    r.values = &elsewhere, r.last = 1.5;
#pragma omp target update to(r.values, r.last)
    CHECK(ON_DEVICE(r.values) == attached && ON_DEVICE(r.last) == 1.5);
#pragma omp target update from(r.values)
    CHECK(r.values == &elsewhere);
    r.values = values, r.first = 0;
  }
  CHECK(r.values == values && r.first == 7 && !PRESENT(&r.last) && !PRESENT(values + 1));
}

static int *global_pointer;
int linked[4] = {1, 2, 3, 4}, resident = 5;
#pragma omp declare target link(linked)
#pragma omp declare target to(resident)

static void arguments(void) {
  int a[10] = {0}, section[10] = {0}, *p = a, *unmapped = section + 9, copied[3] = {1, 2, 3}, scratch[3] = {9, 9, 9};
  int *buffer = omp_target_alloc(sizeof(int), 0), *implicit = buffer, cell = 20, twice = 0;
  uintptr_t seen = 0;
  global_pointer = a, resident = 6, linked[2] = 30;
  CHECK(ON_DEVICE(resident) == 5 && !PRESENT(linked));
#pragma omp target data map(tofrom : p[4:3], section[2:2], cell)
#pragma omp target data use_device_addr(cell)
#pragma omp target firstprivate(copied) private(scratch) is_device_ptr(buffer) has_device_addr(cell) \
    map(from : seen, twice) map(to : linked[2:1], global_pointer[5:1])
  {
    scratch[0] = ++copied[2];
    p[4] = scratch[0], global_pointer[5] = linked[2], section[3] = resident++;
    *buffer = 21, twice = 2 * *implicit, cell++;
    seen = (uintptr_t)unmapped;
  }
  CHECK(a[4] == 4 && a[5] == 30 && section[3] == 5 && twice == 42 && cell == 21 && seen == (uintptr_t)(section + 9));
  CHECK(copied[2] == 3 && scratch[0] == 9 && resident == 6 && !PRESENT(linked) && !PRESENT(&global_pointer));
#pragma omp target exit data map(delete : resident)
  CHECK(ON_DEVICE(resident) == 6);

#pragma omp target data map(to : p[4:3], global_pointer[4:3]) use_device_ptr(p, global_pointer, implicit)
  CHECK(p + 4 == omp_get_mapped_ptr(a + 4, 0) && global_pointer == p && implicit == buffer);
  CHECK(p == a && global_pointer == a && !PRESENT(a + 4));
  omp_target_free(buffer, 0);
}

static int grid[6][8];

static void clear_grid(void) { memset(grid, 0, sizeof grid); }

// Whether the host has the device's values in just these rows and columns.
static int has_only(unsigned rows, unsigned columns) {
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 8; j++)
      if (grid[i][j] != (rows >> i & columns >> j & 1 ? 100 + 10 * i + j : 0)) return 0;
  clear_grid();
  return 1;
}

static void strides(int two) {
  int (*rows)[8] = grid, (*cube)[3][8] = (int (*)[3][8])grid;
  for (int i = 0; i < 48; i++) grid[i / 8][i % 8] = 100 + 10 * (i / 8) + i % 8;
#pragma omp target data map(to : grid)
  {
    clear_grid();
#pragma omp target update from(grid[1:3:2][2:2:3])
    CHECK(has_only(0b101010, 0b100100));
#pragma omp target update from(grid[2:3][5])
    CHECK(has_only(0b011100, 0b100000));
#pragma omp target update from(rows[0:two:two][1:two + 1:two])
    CHECK(has_only(0b000101, 0b101010));
#pragma omp target update from(cube[0:two][1:two][:])
    CHECK(has_only(0b110110, 0xff));
    int *row = grid[3];
#pragma omp target update from(row[1:3:3])
    CHECK(has_only(0b001000, 0b10010010));
#if __clang_major__ < 22 // Later ones drop the subscript, so the runtime refuses this.
#pragma omp target update from(grid[3][1:3:3])
    CHECK(has_only(0b001000, 0b10010010));
#endif
#pragma omp target update to(grid[0:3:2][0:4:2])
    CHECK(ON_DEVICE(grid[2][2]) == 0 && ON_DEVICE(grid[2][3]) == 123 && ON_DEVICE(grid[3][2]) == 132);
  }
}

int main(void) {
  CHECK(omp_get_num_devices() > 0 && omp_get_default_device() == 0);
  counts();
  members();
  arguments();
  strides(2);
  puts("ok");
  return 0;
}
