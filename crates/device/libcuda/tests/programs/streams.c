// A kernel that waits for the host holds up just the work that the rules of streams put after it.
#include "driver.h"

static CUfunction spin, write_word;
static volatile int *gate;
static CUdeviceptr word;

static void hold(CUstream stream) {
  void *arguments[] = {&gate};
  *gate = 0;
  OK(launch(spin, stream, arguments));
}

// Whether work in `stream` waits for a kernel in `held`.
static int waits_for(CUstream stream, CUstream held, int should_wait) {
  CUevent done;
  OK(cuEventCreate(&done, 0));
  hold(held);
  OK(store(write_word, stream, word, 1));
  OK(cuEventRecord(done, stream));
  if (!should_wait) OK(cuEventSynchronize(done));
  int is_waiting = cuEventQuery(done) == CUDA_ERROR_NOT_READY;
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(held));
  *gate = 1;
  OK(cuCtxSynchronize());
  OK(cuEventQuery(done));
  return is_waiting;
}

static void call_the_driver(void *status) { *(CUresult *)status = cuCtxSynchronize(); }

int main(void) {
  CUstream blocking, other, apart;
  CUevent first, second, untimed;
  CUresult status = CUDA_SUCCESS;
  float milliseconds;
  int value = 5;
  start();
  spin = kernel("spin"), write_word = kernel("store");
  OK(cuMemAllocHost((void **)&gate, sizeof *gate));
  OK(cuMemAlloc(&word, 4));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuStreamCreate(&other, 2));
  OK(cuStreamCreate(&blocking, 0));
  OK(cuStreamCreate(&other, 0));
  OK(cuStreamCreate(&apart, CU_STREAM_NON_BLOCKING));
  CHECK(waits_for(NULL, blocking, 1) && waits_for(blocking, CU_STREAM_LEGACY, 1));
  CHECK(waits_for(NULL, CU_STREAM_PER_THREAD, 1) && !waits_for(CU_STREAM_PER_THREAD, blocking, 0));
  CHECK(!waits_for(other, blocking, 0) && !waits_for(NULL, apart, 0) && !waits_for(apart, NULL, 0));

  OK(cuEventCreate(&first, 0));
  OK(cuEventCreate(&second, 0));
  OK(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
  OK(cuEventQuery(first));
  OK(cuEventRecord(first, apart));
  OK(cuEventRecord(untimed, apart));
  GIVES(CUDA_ERROR_INVALID_HANDLE, cuEventElapsedTime(&milliseconds, first, second));
  GIVES(CUDA_ERROR_INVALID_HANDLE, cuEventElapsedTime(&milliseconds, first, untimed));

  // A wait is for the recording at the time of the call, and a destroyed stream still does its work.
  hold(blocking);
  OK(cuMemcpyHtoDAsync(word, &value, sizeof value, blocking));
  value = 6;
  OK(cuEventRecord(second, blocking));
  GIVES(CUDA_ERROR_NOT_READY, cuEventElapsedTime(&milliseconds, first, second));
  OK(cuStreamWaitEvent(apart, second, 0));
  OK(cuEventRecord(second, other));
  OK(cuStreamDestroy(blocking));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuStreamQuery(blocking));
  GIVES(CUDA_ERROR_INVALID_HANDLE, cuStreamDestroy(NULL));
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(apart));
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(NULL));
  *gate = 1;
  CHECK(word_at(word) == 5);

  OK(cuLaunchHostFunc(apart, call_the_driver, &status));
  OK(cuStreamSynchronize(apart));
  CHECK(status == CUDA_ERROR_NOT_PERMITTED);
}
