// Under `requires unified_shared_memory`, declared variables are the host's own, and only `close` makes a copy.
// refusal: needs a device that can reach pageable memory
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp requires unified_shared_memory

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define HAS_COPY(p) (omp_get_mapped_ptr(p, 0) != (p))

int resident = 1, linked[4], *declared_pointer;
#pragma omp declare target to(resident, declared_pointer) link(linked)

static void advance(void) {
#pragma omp target
  linked[2] += resident++;
}

static void declared(void) {
  resident = 5;
  advance();
  CHECK(resident == 6 && linked[2] == 5);
#pragma omp target data map(close, tofrom : linked)
  {
    advance();
    CHECK(HAS_COPY(linked) && linked[2] == 5);
  }
  CHECK(linked[2] == 11);
  advance();
  CHECK(linked[2] == 18);
}

static void clauses(void) {
  int cells[8] = {0}, *p = cells, *seen = NULL;
#pragma omp target data map(to : p[0:4])
#pragma omp target map(present, alloc : p[2:6]) map(from : seen)
  p[7] = 7, seen = p;
  CHECK(seen == cells && cells[7] == 7);
#pragma omp target data map(to : p[0:8]) use_device_ptr(p)
  CHECK(p == cells);

#pragma omp target data map(close, to : p[0:8])
  {
#pragma omp target map(from : seen)
    p[0] = p[7] + 1, p[1] = 1, seen = p;
    CHECK(seen != cells && cells[0] == 0);
#pragma omp target update from(p[0:1])
  }
  CHECK(cells[0] == 8 && cells[1] == 0 && !HAS_COPY(p));

  // These two pointers are in the host's memory, and so cannot lead to a copy.
  struct { int *data; } holder = {cells}, *outer = &holder;
  declared_pointer = cells + 4;
#pragma omp target data map(close, tofrom : outer->data[0:4], declared_pointer[0:4])
#pragma omp target
  outer->data[3] = 3, declared_pointer[1] = 5;
  CHECK(cells[3] == 3 && cells[5] == 5 && holder.data == cells && declared_pointer == cells + 4);
}

static void routines(void) {
  int host = omp_get_initial_device(), in[2] = {1, 2}, out[2], *buffer = omp_target_alloc(sizeof in, 0);
  CHECK(omp_target_is_accessible(in, sizeof in, 0) && !omp_target_is_accessible(NULL, 1, 0));
  CHECK(omp_target_is_present(in, 0));
  omp_target_memset(out, 0, sizeof out, 0);
  CHECK(omp_target_memcpy(buffer, in, sizeof in, 0, 0, 0, 0) == 0);
  CHECK(omp_target_memcpy(out, buffer, sizeof *in, 0, sizeof *in, 0, 0) == 0 && out[0] == 2 && out[1] == 0);
  CHECK(omp_target_memcpy(out, in, sizeof in, 0, 0, 0, host) == 0 && out[0] == 1 && out[1] == 2);
  CHECK(buffer[0] == 1);
  omp_target_free(buffer, 0);
}

// Reads a constant, and updates the heap and the stack from many teams.
static void loop(void) {
  enum { COUNT = 1 << 16 };
  int *large = calloc(COUNT, sizeof *large), total = 0;
  const char *digits = "0123";
#pragma omp target teams distribute parallel for map(tofrom : total)
  for (int i = 0; i < COUNT; i++) {
    large[i] = digits[i % 4] - '0';
    if (i % 64 == 0) {
#pragma omp atomic
      total++;
    }
  }
  for (int i = 0; i < COUNT; i++) CHECK(large[i] == i % 4);
  CHECK(total == COUNT / 64);
  free(large);
}

int main(void) {
  declared();
  clauses();
  routines();
  loop();
  puts("ok");
}
