// The omp_target_* routines and `interop`, on every device and on the host.
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

static int host;

// Adds to a cell that the device can reach as it is, and says where that ran.
static int add(int *cell, int amount, int device) {
  int where = -1;
#pragma omp target device(device) is_device_ptr(cell) map(from : where)
  *cell += amount, where = omp_get_device_num();
  return where;
}

static void copies(int device) {
  int in[4] = {1, 2, 3, 4}, out[4] = {0}, next = (device + 1) % (host + 1);
  int *here = omp_target_alloc(sizeof in, device), *there = omp_target_alloc(sizeof in, next);
  CHECK(here && there && !omp_target_alloc(0, device) && !omp_target_alloc((size_t)1 << 60, device));
  CHECK(omp_target_memset(here, 0xff, sizeof in, device) == here);
  CHECK(omp_target_memcpy(here, in, 2 * sizeof *in, sizeof *in, 2 * sizeof *in, device, host) == 0);
  CHECK(add(here + 1, 10, device) == device);
  CHECK(omp_target_memcpy(there, here, sizeof in, 0, 0, next, device) == 0);
  CHECK(omp_target_memcpy(out, there, sizeof in, 0, 0, host, next) == 0);
  CHECK(out[0] == -1 && out[1] == 13 && out[2] == 4 && out[3] == -1);

  omp_depend_t turn;
#pragma omp depobj(turn) depend(inout : in)
#pragma omp task depend(out : in) shared(in)
  in[0] = 50;
  omp_target_memset_async(here, 0, sizeof in, device, 1, &turn);
  CHECK(omp_target_memcpy_async(here, in, sizeof *in, 0, 0, device, host, 1, &turn) == 0);
  size_t four[] = {4}, zero[] = {0};
  CHECK(omp_target_memcpy_rect_async(out, here, sizeof *in, 1, four, zero, zero, four, four, host, device, 1, &turn) == 0);
#pragma omp taskwait
#pragma omp depobj(turn) destroy
  CHECK(out[0] == 50 && out[1] == 0 && out[3] == 0);
  omp_target_free(here, device);
  omp_target_free(there, next);
  omp_target_free(NULL, device);
}

static void rectangles(int device) {
  short source[3][4][5], result[2][3][5];
  for (int i = 0; i < 60; i++) source[i / 20][i / 5 % 4][i % 5] = i;
  void *buffer = omp_target_memset(omp_target_alloc(sizeof result, device), 0, sizeof result, device);
  size_t to[] = {0, 1, 0}, to_sizes[] = {2, 3, 5}, from_sizes[] = {3, 4, 5};
  for (size_t width = 2; width <= 5; width += 3) {
    size_t volume[] = {2, 2, width}, from[] = {1, 2, 5 - width};
    CHECK(omp_target_memcpy_rect(buffer, source, sizeof(short), 3, volume, to, from, to_sizes, from_sizes, device, host) == 0);
    CHECK(omp_target_memcpy(result, buffer, sizeof result, 0, 0, host, device) == 0);
    for (int i = 0; i < 30; i++) {
      int x = i / 15, y = i / 5 % 3, z = i % 5;
      CHECK(result[x][y][z] == (y > 0 && z < width ? source[x + 1][y + 1][z + 5 - width] : 0));
    }
  }
  CHECK(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, device, host) == INT_MAX);
  omp_target_free(buffer, device);
}

static void associations(int device) {
  int a[2] = {1, 2}, *buffer = omp_target_alloc(3 * sizeof *a, device);
  CHECK(omp_target_associate_ptr(a, buffer, sizeof a, sizeof *a, device) == 0);
  CHECK(omp_target_associate_ptr(a, buffer, sizeof a, sizeof *a, device) == 0);
  CHECK(omp_target_associate_ptr(a, buffer, sizeof a, 0, device) != 0);
  for (int other = 0; other < host; other++) CHECK(omp_target_is_present(a, other) == (other == device));
  CHECK(omp_get_mapped_ptr(a + 1, device) == buffer + 2 && omp_get_mapped_ptr(a, host) == a);
#pragma omp target update to(a) device(device)
  add(buffer + 2, 5, device);
#pragma omp target exit data map(from : a) device(device)
  CHECK(a[1] == 2);
#pragma omp target update from(a) device(device)
  CHECK(a[1] == 7);
  CHECK(omp_target_disassociate_ptr(a, device) == 0 && omp_target_disassociate_ptr(a, device) != 0);
  CHECK(!omp_get_mapped_ptr(a, device));
  omp_target_free(buffer, device);
}

static void memory_for_both(int device) {
  omp_set_default_device(device);
  omp_allocator_handle_t allocators[] = {llvm_omp_target_host_mem_alloc, llvm_omp_target_shared_mem_alloc};
  for (int i = 0; i < 2; i++) {
    int *cell = omp_alloc(sizeof *cell, allocators[i]);
    *cell = 1;
    add(cell, 2, device);
    CHECK(*cell == 3 && omp_target_is_accessible(cell, sizeof *cell, device));
    omp_free(cell, allocators[i]);
  }
  // Only some boards can reach ordinary memory.
  int plain = 1;
  if (omp_target_is_accessible(&plain, sizeof plain, device)) CHECK(add(&plain, 2, device) == device && plain == 3);
  CHECK(!omp_target_is_accessible(NULL, 1, device) && omp_target_is_accessible(&host, sizeof host, host));
}

static void interop(int device) {
  omp_interop_t object;
  int code, ready = 0;
#pragma omp task depend(out : ready) shared(ready)
  ready = 1;
#pragma omp interop init(targetsync : object) device(device) depend(in : ready)
  CHECK(ready && omp_get_interop_int(object, omp_ipr_fr_id, &code) == omp_ifr_cuda && code == omp_irc_success);
  CHECK(omp_get_interop_int(object, omp_ipr_device_num, NULL) == device);
  CHECK(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL) && omp_get_interop_ptr(object, omp_ipr_device_context, NULL));
  CHECK(strcmp(omp_get_interop_str(object, omp_ipr_vendor_name, NULL), "nvidia") == 0);
  CHECK(!omp_get_interop_ptr(object, omp_ipr_fr_id, &code) && code == omp_irc_type_int);
  CHECK(!omp_get_interop_int(object, 0, &code) && code == omp_irc_out_of_range && omp_get_interop_rc_desc(object, code));
  CHECK(strcmp(omp_get_interop_name(object, omp_ipr_targetsync), "targetsync") == 0);
#pragma omp interop use(object)
#pragma omp interop destroy(object)
  CHECK(object == omp_interop_none && !omp_get_interop_int(object, omp_ipr_fr_id, &code) && code == omp_irc_empty);
}

// An omp.h from before LLVM 22 lacks these two.
const char *omp_get_uid_from_device(int);
int omp_get_device_from_uid(const char *);

static void names_and_pauses(int device) {
  CHECK(omp_get_device_from_uid(omp_get_uid_from_device(device)) == device && omp_get_device_from_uid("none") < -1);
  int kept = 4;
#pragma omp target data map(kept) device(device)
  {
    CHECK(omp_pause_resource(omp_pause_soft, device) == 0);
#pragma omp target map(kept) device(device)
    kept++;
  }
  CHECK(kept == 5);
}

int main(void) {
  host = omp_get_num_devices();
  CHECK(host > 0 && omp_get_initial_device() == host && omp_get_device_num() == host);
  for (int device = 0; device <= host; device++) copies(device), rectangles(device);
  for (int device = 0; device < host; device++) associations(device), memory_for_both(device);
  for (int device = 0; device < host; device++) interop(device), names_and_pauses(device);
  CHECK(omp_target_memcpy(&host, &host, 1, 0, 0, host + 1, host) != 0 && !omp_target_alloc(1, host + 1));
  puts("ok");
  return 0;
}
