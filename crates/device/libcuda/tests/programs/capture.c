// What a capture records, and each way in which a call can spoil one.
#include <pthread.h>

#include "driver.h"

static CUcontext context;
static CUstream origin, side;
static CUgraph graph;

static void begin(CUstreamCaptureMode mode) { OK(cuStreamBeginCapture(origin, mode)); }

static CUstreamCaptureStatus status_of(CUstream stream) {
  CUstreamCaptureStatus status;
  OK(cuStreamIsCapturing(stream, &status));
  return status;
}

#define SPOILS(error, call)                                                             \
  do {                                                                                  \
    GIVES(error, call);                                                                 \
    CHECK(status_of(origin) == CU_STREAM_CAPTURE_STATUS_INVALIDATED);                   \
    GIVES(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cuMemsetD8Async(word, 0, 1, origin));  \
    GIVES(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(origin, &graph));   \
    CHECK(!graph && status_of(origin) == CU_STREAM_CAPTURE_STATUS_NONE);                \
    begin(CU_STREAM_CAPTURE_MODE_GLOBAL);                                               \
  } while (0)

static void *allocate(void *status) {
  CUdeviceptr memory;
  OK(cuCtxSetCurrent(context));
  *(CUresult *)status = cuMemAlloc(&memory, 4);
  return NULL;
}

static void *end(void *status) { return *(CUresult *)status = cuStreamEndCapture(origin, &graph), NULL; }

static CUresult in_another_thread(void *(*call)(void *)) {
  pthread_t thread;
  CUresult status;
  CHECK(!pthread_create(&thread, NULL, call, &status) && !pthread_join(thread, NULL));
  return status;
}

static void ignore(CUstream stream, CUresult status, void *data) { (void)stream, (void)status, (void)data; }

int main(void) {
  CUevent event, earlier;
  CUdeviceptr word, spare;
  CUgraphExec executable;
  context = start();
  CUfunction write_word = kernel("store");
  OK(cuMemAlloc(&word, 8));
  OK(cuMemsetD32(word, 0, 2));
  OK(cuStreamCreate(&origin, 0));
  OK(cuStreamCreate(&side, CU_STREAM_NON_BLOCKING));
  OK(cuEventCreate(&event, 0));
  OK(cuEventCreate(&earlier, 0));
  OK(cuEventRecord(earlier, side));
  GIVES(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuStreamBeginCapture(NULL, CU_STREAM_CAPTURE_MODE_GLOBAL));
  GIVES(CUDA_ERROR_ILLEGAL_STATE, cuStreamEndCapture(origin, &graph));
  GIVES(CUDA_ERROR_ILLEGAL_STATE, cuEventRecordWithFlags(event, origin, CU_EVENT_RECORD_EXTERNAL));
  GIVES(CUDA_ERROR_ILLEGAL_STATE, cuStreamWaitEvent(origin, earlier, CU_EVENT_WAIT_EXTERNAL));

  // A fork and a join leave two nodes at the frontier, and an external record is a node.
  begin(CU_STREAM_CAPTURE_MODE_GLOBAL);
  GIVES(CUDA_ERROR_ILLEGAL_STATE, cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuEventRecord(event, origin));
  OK(cuStreamWaitEvent(side, event, 0));
  OK(store(write_word, origin, word, 1));
  OK(store(write_word, side, word + 4, 2));
  OK(cuEventRecord(event, side));
  OK(cuStreamWaitEvent(origin, event, 0));
  CUstreamCaptureStatus status;
  size_t count;
  OK(cuStreamGetCaptureInfo(origin, &status, NULL, &graph, NULL, &count));
  CHECK(status == CU_STREAM_CAPTURE_STATUS_ACTIVE && count == 2 && status_of(side) == status);
  GIVES(CUDA_ERROR_ILLEGAL_STATE, cuGraphDestroy(graph));
  GIVES(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, cuStreamIsCapturing(NULL, &status));
  OK(cuEventRecordWithFlags(event, origin, CU_EVENT_RECORD_EXTERNAL));
  OK(cuStreamEndCapture(origin, &graph));
  OK(cuGraphGetEdges(graph, NULL, NULL, &count));
  CHECK(count == 2 && word_at(word) == 0 && status_of(side) == CU_STREAM_CAPTURE_STATUS_NONE);
  GIVES(CUDA_ERROR_INVALID_VALUE, cuEventSynchronize(event));
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphLaunch(executable, side));
  OK(cuEventSynchronize(event));
  CHECK(word_at(word) == 1 && word_at(word + 4) == 2);

  begin(CU_STREAM_CAPTURE_MODE_GLOBAL);
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuStreamSynchronize(origin));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuCtxSynchronize());
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuStreamAddCallback(origin, ignore, NULL, 0));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuMemAlloc(&spare, 4));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuMemFree(word));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, in_another_thread(allocate));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, cuMemcpyDtoH(&count, word, 4));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, cuStreamWaitEvent(origin, earlier, 0));
  CUgraph unfinished;
  OK(cuStreamGetCaptureInfo(origin, &status, NULL, &unfinished, NULL, NULL));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuGraphInstantiate(&executable, unfinished, 0));
  OK(cuEventRecord(event, origin));
  SPOILS(CUDA_ERROR_CAPTURED_EVENT, cuEventQuery(event));
  OK(cuEventRecord(event, origin));
  OK(cuStreamWaitEvent(side, event, 0));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, cuStreamEndCapture(side, &graph));
  OK(cuEventRecord(event, origin));
  OK(cuStreamBeginCapture(side, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SPOILS(CUDA_ERROR_STREAM_CAPTURE_MERGE, cuStreamWaitEvent(side, event, 0));
  GIVES(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture(side, &graph));

  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  OK(cuThreadExchangeStreamCaptureMode(&mode));
  OK(cuMemAlloc(&spare, 4));
  OK(cuThreadExchangeStreamCaptureMode(&mode));
  OK(cuEventRecord(event, origin));
  OK(cuStreamWaitEvent(side, event, 0));
  OK(store(write_word, side, word, 3));
  GIVES(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, cuStreamEndCapture(origin, &graph));

  begin(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
  OK(in_another_thread(allocate));
  GIVES(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, in_another_thread(end));
  begin(CU_STREAM_CAPTURE_MODE_RELAXED);
  OK(cuMemAlloc(&spare, 4));
  OK(in_another_thread(end));

  begin(CU_STREAM_CAPTURE_MODE_GLOBAL);
  OK(cuStreamDestroy(origin));
  CHECK(word_at(word) == 1);
}
