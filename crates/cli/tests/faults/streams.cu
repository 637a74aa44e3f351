#include "scenario.h"

__global__ void produce(int *data) { data[threadIdx.x] = threadIdx.x; }
__global__ void consume(const int *data, int *out) { out[threadIdx.x] = data[threadIdx.x] + 1; }
__global__ void strided(char *bytes, int first, char value) { bytes[2 * threadIdx.x + first] = value; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void raise(int *flag) { *flag = 1; }

__global__ void hand_over(int *data, volatile int *flag) {
  *data = 42;
  __threadfence();
  *flag = 1;
}

__global__ void await(volatile int *flag) {
  while (!*flag) {}
  __threadfence();
}

// With no fence, the host learns from `done` only that the kernel has run, which orders nothing.
__global__ void use_and_tell(int *data, int *done) { *data = 1, *done = 1; }

static void note_done(void *done) { __atomic_store_n((int *)done, 1, __ATOMIC_RELEASE); }
static void spin_until(int *done) { while (!__atomic_load_n(done, __ATOMIC_ACQUIRE)) {} }

MAIN {
  ZEROS(int, data, 64);
  ZEROS(int, out, 64);
  ZEROS(int, flag, 1);
  int *pinned;
  cudaMallocHost(&pinned, 64 * sizeof(int));
  *pinned = 0;
  cudaStream_t one, other, blocking;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking);
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaDeviceSynchronize();

  SCENARIO(default_stream) {
    produce<<<1, 32, 0, FIXED ? blocking : one>>>(data);
    consume<<<1, 32>>>(data, out);
  }
  SCENARIO(event_recorded_too_soon) {
    if (!FIXED) cudaEventRecord(event, one);
    produce<<<1, 32, 0, one>>>(data);
    if (FIXED) cudaEventRecord(event, one);
    cudaStreamWaitEvent(other, event);
    consume<<<1, 32, 0, other>>>(data, out);
  }
  SCENARIO(host_waits_for_wrong_stream) {
    produce<<<1, 32, 0, one>>>(data);
    cudaStreamSynchronize(FIXED ? one : other);
    cudaMemcpy(pinned, data, 32 * sizeof(int), cudaMemcpyDeviceToHost);
  }
  SCENARIO(host_does_not_query) {
    cudaMemcpyAsync(data, pinned, 32 * sizeof(int), cudaMemcpyHostToDevice, one);
    cudaEventRecord(event, one);
    while (FIXED && cudaEventQuery(event) == cudaErrorNotReady) {}
    consume<<<1, 32, 0, other>>>(data, out);
  }
  SCENARIO(host_ignores_callback) {
    int done = 0;
    produce<<<1, 32, 0, one>>>(data);
    if (FIXED) cudaLaunchHostFunc(one, note_done, &done), spin_until(&done);
    consume<<<1, 32, 0, other>>>(data, out);
  }
  SCENARIO(fill_beside_atomics) {
    cudaMemsetAsync(data, 0, sizeof(int), FIXED ? other : one);
    count<<<1, 32, 0, other>>>(data);
    if (FIXED) count<<<1, 32, 0, other>>>(out), count<<<1, 32, 0, one>>>(out);
  }
  SCENARIO(same_bytes) {
    strided<<<1, 32, 0, one>>>((char *)data, 0, 1);
    strided<<<1, 32, 0, other>>>((char *)data, FIXED, 2);
  }
  SCENARIO(warning_same_value) {
    raise<<<1, 1, 0, one>>>(flag);
    raise<<<1, 1, 0, FIXED ? one : other>>>(flag);
  }
  SCENARIO(flag_not_awaited) {
    if (FIXED) await<<<1, 1, 0, other>>>(flag);
    consume<<<1, 1, 0, other>>>(data, out);
    hand_over<<<1, 1, 0, one>>>(data, flag);
  }
  SCENARIO(missing_edge) {
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    if (FIXED) produce<<<1, 32, 0, one>>>(data);
    cudaEventRecord(event, one);
    cudaStreamWaitEvent(other, event);
    if (!FIXED) produce<<<1, 32, 0, one>>>(data);
    consume<<<1, 32, 0, other>>>(data, out);
    cudaEventRecord(event, other);
    cudaStreamWaitEvent(one, event);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(one, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, one);
    // Launches of one graph are in order, whatever their streams.
    if (FIXED) cudaGraphLaunch(executable, other), produce<<<1, 32, 0, other>>>(out);
  }
  SCENARIO(free_in_wrong_stream) {
    int *lent;
    cudaMallocAsync(&lent, sizeof(int), one);
    cudaStreamSynchronize(one);
    use_and_tell<<<1, 1, 0, other>>>(lent, pinned);
    spin_until(pinned);
    cudaFreeAsync(lent, FIXED ? other : one);
  }
  SCENARIO(use_before_allocation) {
    int *lent;
    cudaMallocAsync(&lent, 32 * sizeof(int), one);
    produce<<<1, 32, 0, FIXED ? one : other>>>(lent);
  }
  cudaDeviceSynchronize();
}
