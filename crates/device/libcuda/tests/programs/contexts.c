// Nothing works before cuInit or without a context, and what a context made dies with it.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"

static void before_init(void) {
  int number;
  const char *name;
  GIVES(CUDA_ERROR_NOT_INITIALIZED, cuDeviceGetCount(&number));
  OK(cuDriverGetVersion(&number));
  CHECK(number >= CUDA_VERSION);
  OK(cuGetErrorName(CUDA_ERROR_NO_DEVICE, &name));
  CHECK(!strcmp(name, "CUDA_ERROR_NO_DEVICE"));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGetErrorString((CUresult)777, &name));
  CHECK(!name);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuInit(1));
}

static void *without_a_context(void *unused) {
  CUcontext context;
  CUdeviceptr pointer;
  CUstream stream;
  CUmodule module;
  OK(cuCtxGetCurrent(&context));
  CHECK(!context);
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuMemAlloc(&pointer, 4));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuStreamCreate(&stream, 0));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuModuleLoadData(&module, KERNELS));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuCtxSynchronize());
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuCtxPopCurrent(&context));
  return unused;
}

static void *destroy(void *context) {
  OK(cuCtxDestroy(context));
  return NULL;
}

static void on_another_thread(void *(*function)(void *), void *argument) {
  pthread_t thread;
  OK(pthread_create(&thread, NULL, function, argument));
  OK(pthread_join(thread, NULL));
}

static void stack_and_stale_handles(void) {
  CUcontext outer = start(), inner = start(), seen;
  CUdeviceptr pointer;
  CUstream stream;
  CUevent event;
  size_t free_before, free_after, total;
  on_another_thread(without_a_context, NULL);
  OK(cuMemGetInfo(&free_before, &total));
  OK(cuMemAlloc(&pointer, 4096));
  OK(cuStreamCreate(&stream, 0));
  OK(cuEventCreate(&event, 0));
  CUfunction function = kernel("narrow");

  OK(cuCtxPopCurrent(&seen));
  CHECK(seen == inner);
  GIVES(CUDA_ERROR_INVALID_HANDLE, launch(function, NULL, NULL));
  GIVES(CUDA_ERROR_INVALID_HANDLE, cuEventRecord(event, NULL));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuStreamQuery((CUstream)event));
  OK(cuCtxPushCurrent(inner));
  OK(launch(function, stream, NULL));

  on_another_thread(destroy, inner);
  GIVES(CUDA_ERROR_CONTEXT_IS_DESTROYED, cuCtxSynchronize());
  OK(cuCtxPopCurrent(NULL));
  OK(cuCtxGetCurrent(&seen));
  CHECK(seen == outer);
  CATCHES(CUDA_ERROR_INVALID_CONTEXT, cuCtxSetCurrent(inner));
  CATCHES(CUDA_ERROR_INVALID_CONTEXT, cuCtxDestroy(inner));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFree(pointer));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuStreamSynchronize(stream));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuEventQuery(event));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, launch(function, NULL, NULL));
  OK(cuMemGetInfo(&free_after, &total));
  CHECK_ON_CPU(free_after == free_before);
  OK(cuCtxDestroy(outer));
}

static void primary(void) {
  CUcontext context, again;
  CUdeviceptr pointer;
  unsigned long long id, later_id;
  unsigned flags;
  int active;
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuDevicePrimaryCtxRelease(0));
  GIVES(CUDA_ERROR_INVALID_DEVICE, cuDevicePrimaryCtxRetain(&context, 1));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD));
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  without_a_context(NULL);
  OK(cuCtxSetCurrent(context));
  OK(cuCtxGetFlags(&flags));
  CHECK((flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_YIELD);
  OK(cuCtxGetId(context, &id));
  OK(cuMemAlloc(&pointer, 4));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuCtxDestroy(context));

  OK(cuDevicePrimaryCtxReset(0));
  GIVES(CUDA_ERROR_CONTEXT_IS_DESTROYED, cuMemFree(pointer));
  CUdevice device = -1;
  OK(cuCtxGetDevice(&device));
  CHECK(device == 0);
  OK(cuDevicePrimaryCtxRetain(&again, 0));
  OK(cuCtxGetId(NULL, &later_id));
  CHECK(again == context && later_id != id);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemFree(pointer));
  for (int references = 2; references-- > 0;) {
    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    CHECK(active == (references > 0));
  }
}

static void forked_child(void) {
  int status;
  start();
  if (!fork()) _exit(cuCtxSynchronize());
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == CUDA_ERROR_NOT_INITIALIZED);
}

int main(void) {
  before_init();
  OK(cuInit(0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuDeviceGetCount(NULL));
  without_a_context(NULL);
  stack_and_stale_handles();
  primary();
  forked_child();
}
