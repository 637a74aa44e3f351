// A child opens its parent's allocation, event, physical memory and pool. Stale and made-up handles are refused.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"

#define INVALID(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)
#define DESCRIPTOR CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
enum { STEP = 2 << 20 };

struct handles {
  CUipcMemHandle memory, freed;
  CUipcEventHandle event;
  CUmemPoolPtrExportData from_pool;
  // They are open in the child too, which starts from the parent's `exec`.
  int physical, pool;
};

static CUdeviceptr mapped(CUmemGenericAllocationHandle handle) {
  CUdeviceptr start;
  OK(cuMemAddressReserve(&start, STEP, 0, 0, 0));
  OK(cuMemMap(start, STEP, 0, handle, 0));
  OK(cuMemSetAccess(start, STEP, &WRITABLE, 1));
  OK(cuMemRelease(handle));
  return start;
}

static void meet(int channel) {
  char byte = 0;
  CHECK(write(channel, &byte, 1) == 1 && read(channel, &byte, 1) == 1);
}

static int child(int channel) {
  struct handles given;
  CUdeviceptr memory, again, from_pool;
  CUevent event;
  CUmemGenericAllocationHandle physical;
  CUmemoryPool pool;
  CHECK(read(channel, &given, sizeof given) == sizeof given);
  start();
  // On a GPU, loading a module waits for the streams.
  CUfunction write_word = kernel("store");
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuIpcOpenMemHandle(&memory, given.freed, 1));
  INVALID(cuIpcOpenMemHandle(&memory, (CUipcMemHandle){{0}}, 1));
  INVALID(cuIpcOpenMemHandle(&memory, *(CUipcMemHandle *)&given.event, 1));
  OK(cuIpcOpenMemHandle(&memory, given.memory, 1));
  OK(cuIpcOpenMemHandle(&again, given.memory, 1));
  CHECK(again == memory && word_at(memory + 4) == 11);
  INVALID(cuMemsetD8(memory, 0, 13));
  INVALID(cuMemFree(memory));
  OK(cuIpcCloseMemHandle(again));

  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemImportFromShareableHandle(&physical, (void *)(size_t)given.pool, DESCRIPTOR));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemImportFromShareableHandle(&physical, (void *)(size_t)channel, DESCRIPTOR));
  OK(cuMemImportFromShareableHandle(&physical, (void *)(size_t)given.physical, DESCRIPTOR));
  OK(cuMemPoolImportFromShareableHandle(&pool, (void *)(size_t)given.pool, DESCRIPTOR, 0));
  CHECK(close(given.physical) == 0 && close(given.pool) == 0);
  INVALID(cuMemAllocFromPoolAsync(&from_pool, 4, pool, NULL));
  INVALID(cuMemPoolImportPointer(&from_pool, pool, (CUmemPoolPtrExportData *)&given.memory));
  OK(cuMemPoolImportPointer(&from_pool, pool, &given.from_pool));
  OK(cuMemcpyDtoD(mapped(physical), from_pool, 4));
  OK(cuMemFreeAsync(from_pool, NULL));

  // The event is reached only once the parent has set the first word.
  OK(cuIpcOpenEventHandle(&event, given.event));
  OK(cuStreamWaitValue32(NULL, memory, 1, CU_STREAM_WAIT_VALUE_EQ));
  OK(store(write_word, NULL, memory + 8, 42));
  OK(cuEventRecord(event, NULL));
  meet(channel);
  OK(cuEventSynchronize(event));
  meet(channel);
  if (!is_cpu_device()) return 0;
  // This recording is never reached.
  OK(cuStreamWaitValue32(NULL, memory, 2, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuEventRecord(event, NULL));
  return 0;
}

int main(int count, char **arguments) {
  if (count > 1) return child(0);
  struct handles handles;
  CUdeviceptr memory, freed, managed, from_pool;
  CUevent event;
  CUstream waiting;
  start();
  OK(cuMemAlloc(&memory, 12));
  OK(cuMemsetD32Async(memory, 11, 3, NULL));
  OK(cuIpcGetMemHandle(&handles.memory, memory));
  OK(cuMemAlloc(&freed, 1 << 20));
  OK(cuIpcGetMemHandle(&handles.freed, freed));
  OK(cuMemFree(freed));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuIpcOpenMemHandle(&freed, handles.memory, 1));
  OK(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
  INVALID(cuIpcGetMemHandle(&handles.freed, managed));
  INVALID(cuEventCreate(&event, CU_EVENT_INTERPROCESS));
  OK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  GIVES(CUDA_ERROR_INVALID_HANDLE, cuIpcGetEventHandle(&handles.event, event));
  OK(cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
  OK(cuIpcGetEventHandle(&handles.event, event));
  OK(cuEventQuery(event));

  int descriptor, channel[2], status, seen;
  CUmemGenericAllocationHandle physical;
  CUmemAllocationProp properties = DEVICE_MEMORY;
  OK(cuMemCreate(&physical, STEP, &properties, 0));
  INVALID(cuMemExportToShareableHandle(&descriptor, physical, DESCRIPTOR, 0));
  properties.requestedHandleTypes = DESCRIPTOR;
  OK(cuMemCreate(&physical, STEP, &properties, 0));
  OK(cuMemExportToShareableHandle(&descriptor, physical, DESCRIPTOR, 0));
  handles.physical = dup(descriptor);
  CUmemoryPool pool;
  OK(cuMemPoolCreate(&pool,
                     &(CUmemPoolProps){.allocType = properties.type, .handleTypes = DESCRIPTOR, .location = HERE}));
  OK(cuMemPoolExportToShareableHandle(&descriptor, pool, DESCRIPTOR, 0));
  handles.pool = dup(descriptor);
  OK(cuMemAllocAsync(&from_pool, 4, NULL));
  INVALID(cuMemPoolExportPointer(&handles.from_pool, from_pool));
  OK(cuMemAllocFromPoolAsync(&from_pool, 4, pool, NULL));
  OK(cuMemPoolExportPointer(&handles.from_pool, from_pool));
  OK(cuMemsetD32(from_pool, 33, 1));
  OK(cuCtxSynchronize());

  CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0);
  if (fork() == 0) {
    dup2(channel[1], 0);
    execl(arguments[0], arguments[0], "child", (char *)NULL);
    _exit(1);
  }
  close(channel[1]);
  CHECK(write(channel[0], &handles, sizeof handles) == sizeof handles);
  meet(channel[0]);
  GIVES(CUDA_ERROR_NOT_READY, cuEventQuery(event));
  OK(cuStreamCreate(&waiting, CU_STREAM_NON_BLOCKING));
  OK(cuStreamWaitEvent(waiting, event, 0));
  GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(waiting));
  OK(cuStreamWriteValue32(NULL, memory, 1, 0));
  OK(cuMemcpyDtoHAsync(&seen, memory + 8, 4, waiting));
  OK(cuStreamSynchronize(waiting));
  CHECK(seen == 42 && word_at(mapped(physical)) == 33);
  meet(channel[0]);
  CHECK(wait(&status) > 0 && status == 0);
  CATCHES(CUDA_ERROR_ILLEGAL_STATE, cuEventSynchronize(event));
}
