// A fault ends all work in its own context and sticks to it, and leaves other contexts and the host alone.
#include "driver.h"

static void count_call(void *calls) { ++*(int *)calls; }

static void note_status(CUstream stream, CUresult status, void *seen) {
  (void)stream;
  *(CUresult *)seen = status;
}

int main(void) {
  CUcontext healthy = start(), spoilt = start();
  CUfunction spin = kernel("spin"), write_word = kernel("store");
  CUstream endless;
  CUdeviceptr pointer;
  CUresult seen = CUDA_SUCCESS;
  int on_host = 0, calls = 0;
  volatile int *words;
  OK(cuMemAllocHost((void **)&words, 3 * sizeof(int)));
  words[0] = words[1] = words[2] = 0;
  volatile int *gate = &words[0], *never = &words[1], *result = &words[2];
  OK(cuStreamCreate(&endless, CU_STREAM_NON_BLOCKING));
  OK(launch(spin, endless, (void *[]){&never}));

  OK(launch(spin, NULL, (void *[]){&gate}));
  OK(store(write_word, NULL, (CUdeviceptr)&on_host, 1));
  OK(store(write_word, NULL, 0, 1));
  OK(store(write_word, NULL, (CUdeviceptr)result, 1));
  OK(cuLaunchHostFunc(NULL, count_call, &calls));
  OK(cuStreamAddCallback(NULL, note_status, &seen, 0));
  *gate = 1;
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
  CHECK(on_host == 0 && *result == 0 && calls == 0);
  CHECK_ON_CPU(seen == CUDA_ERROR_ILLEGAL_ADDRESS);
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuMemAlloc(&pointer, 4));
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamQuery(endless));
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, store(write_word, NULL, (CUdeviceptr)result, 1));

  OK(cuCtxDestroy(spoilt));
  // On a GPU the fault has spoilt the process's other contexts too.
  if (!is_cpu_device()) return 0;
  OK(cuMemAlloc(&pointer, 4));
  OK(store(kernel("store"), NULL, pointer, 9));
  CHECK(word_at(pointer) == 9);
  OK(cuCtxDestroy(healthy));
}
