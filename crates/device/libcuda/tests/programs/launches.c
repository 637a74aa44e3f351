// Arguments arrive by either route, and a launch that a GPU would refuse is refused without harm to the context.
#include "driver.h"

#define REFUSED(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)

static CUresult with_block(CUfunction function, unsigned x, unsigned y, unsigned shared_bytes) {
  return cuLaunchKernel(function, 1, 1, 1, x, y, 1, shared_bytes, NULL, NULL, NULL);
}

static void arguments(void) {
  CUfunction function = kernel("store");
  struct { CUdeviceptr out; char tag; int value; char beyond[32]; } packed = {0, 2, 40, ""};
  size_t size = offsetof(__typeof__(packed), beyond);
  void *pointers[] = {&packed.out, &packed.tag, &packed.value};
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_END};
#define LAUNCH(pointers, extra) cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, pointers, extra)
  OK(cuMemAlloc(&packed.out, 4));
  OK(LAUNCH(pointers, NULL));
  packed.value = 50;
  CHECK(word_at(packed.out) == 42);
  OK(LAUNCH(NULL, extra));
  packed.value = 60;

  REFUSED(LAUNCH(NULL, NULL));
  REFUSED(LAUNCH(pointers, extra));
  pointers[1] = NULL;
  CATCHES(CUDA_ERROR_INVALID_VALUE, LAUNCH(pointers, NULL));
  size--;
  CATCHES(CUDA_ERROR_INVALID_VALUE, LAUNCH(NULL, extra));
  size = sizeof packed;
  GIVES(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, LAUNCH(NULL, extra));
  extra[0] = (void *)9;
  REFUSED(LAUNCH(NULL, extra));
  CHECK(word_at(packed.out) == 52);
}

static void limits(void) {
  CUfunction narrow = kernel("narrow"), exact = kernel("exact");
  int most, threads;
  OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, narrow));
  CHECK(threads == 64);
  OK(with_block(narrow, 8, 8, 48 << 10));
  REFUSED(with_block(narrow, 65, 1, 0));
  REFUSED(with_block(narrow, 1, 0, 0));
  OK(with_block(exact, 8, 4, 0));
  REFUSED(with_block(exact, 4, 8, 0));

  OK(cuDeviceGetAttribute(&most, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0));
  REFUSED(with_block(narrow, 1, 1, (48 << 10) + 1));
  REFUSED(cuFuncSetAttribute(narrow, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most + 1));
  REFUSED(cuFuncSetAttribute(narrow, CU_FUNC_ATTRIBUTE_NUM_REGS, 1));
  OK(cuFuncSetAttribute(narrow, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most));
  OK(with_block(narrow, 1, 1, most));
  OK(cuCtxSynchronize());
}

static size_t bytes_for(int threads) { return threads * 96; }

static void occupancy(void) {
  int cores, blocks, size;
  OK(cuDeviceGetAttribute(&cores, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel("store"), NULL, 0, 0));
  CHECK(size == 1024 && blocks == 2 * cores);
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel("store"), NULL, 0, 700));
  CHECK(size == 512 && blocks == 4 * cores);
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel("narrow"), NULL, 0, 0));
  CHECK(size == 64 && blocks == 32 * cores);
  // Of 164 KiB, each block reserves one. Then 4 blocks of 416 have the most threads.
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel("store"), bytes_for, 0, 0));
  CHECK_ON_CPU(size == 416 && blocks == 4 * cores);
}

int main(void) {
  start();
  arguments();
  limits();
  occupancy();
}
