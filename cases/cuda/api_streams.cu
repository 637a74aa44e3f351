// A launch returns while its kernel still runs, and events, callbacks and the default stream order what follows.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__global__ void wait_for_host(volatile int *gate) {
  while (!*gate) {}
}
__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

static int *number, seen_by_function, seen_by_callback;
static void CUDART_CB function(void *scale) { seen_by_function = *number * *(int *)scale; }
static void CUDART_CB callback(cudaStream_t, cudaError_t status, void *) { seen_by_callback = status ? -1 : *number; }

int main() {
  cudaStream_t blocking, apart;
  cudaEvent_t start, handover, stop;
  int *gate, least, greatest, priority, scale = 2;
  unsigned flags;
  float milliseconds = -1;
  CU(cudaMallocHost(&gate, sizeof *gate));
  CU(cudaMallocHost(&number, sizeof *number));
  CU(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CU(cudaStreamCreate(&blocking));
  CU(cudaStreamCreateWithPriority(&apart, cudaStreamNonBlocking, greatest));
  CU(cudaStreamGetFlags(apart, &flags));
  CU(cudaStreamGetPriority(apart, &priority));
  CHECK(flags == cudaStreamNonBlocking && priority == greatest && greatest <= least);
  CU(cudaEventCreate(&start));
  CU(cudaEventCreate(&stop, cudaEventBlockingSync));
  CU(cudaEventCreateWithFlags(&handover, cudaEventDisableTiming));

  // A GPU loads a kernel at its first launch, and may wait for running kernels to do so.
  *gate = *number = 0;
  append<<<1, 1>>>(number, 1);
  CU(cudaDeviceSynchronize());

  CU(cudaEventRecord(start, blocking));
  wait_for_host<<<1, 1, 0, blocking>>>(gate);
  append<<<1, 1>>>(number, 2);
  append<<<1, 1, 0, blocking>>>(number, 3);
  CU(cudaEventRecord(handover, blocking));
  CU(cudaStreamWaitEvent(apart, handover));
  CU(cudaLaunchHostFunc(apart, function, &scale));
  append<<<1, 1, 0, apart>>>(number, 4);
  CU(cudaStreamAddCallback(apart, callback, NULL, 0));
  CU(cudaEventRecord(stop, apart));
  CHECK(cudaStreamQuery(apart) == cudaErrorNotReady && cudaEventQuery(handover) == cudaErrorNotReady);
  CU(cudaGetLastError());
  CHECK(*(volatile int *)number == 1);

  *(volatile int *)gate = 1;
  CU(cudaEventSynchronize(stop));
  CHECK(*number == 1234 && seen_by_function == 246 && seen_by_callback == 1234);
  CU(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds > 0);
  CHECK(cudaEventElapsedTime(&milliseconds, start, handover) == cudaErrorInvalidResourceHandle);

  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 5);
  CU(cudaStreamSynchronize(cudaStreamPerThread));
  append<<<1, 1, 0, apart>>>(number, 6);
  CU(cudaStreamDestroy(apart));
  CU(cudaEventDestroy(stop));
  CU(cudaDeviceSynchronize());
  CHECK(*number == 123456);
  puts("ok");
  return 0;
}
