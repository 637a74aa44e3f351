// C++ overloads, most of which spare the caller a cast. A part of cuda_runtime_api.h.

template <class T> inline cudaError_t cudaMalloc(T **pointer, size_t size) {
  return cudaMalloc((void **)(void *)pointer, size);
}
template <class T> inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch((void **)(void *)pointer, pitch, width, height);
}
template <class T>
inline cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned int flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)(void *)pointer, size, flags);
}
template <class T> inline cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned int flags) {
  return cudaHostAlloc((void **)(void *)pointer, size, flags);
}
template <class T> inline cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned int flags = 0) {
  return cudaHostAlloc(pointer, size, flags);
}
template <class T> inline cudaError_t cudaHostGetDevicePointer(T **onDevice, void *onHost, unsigned int flags) {
  return cudaHostGetDevicePointer((void **)(void *)onDevice, onHost, flags);
}
template <class T> inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void **)(void *)pointer, size, stream);
}
template <class T>
inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)(void *)pointer, size, pool, stream);
}
template <class T>
inline cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)(void *)pointer, size, pool, stream);
}
template <class T>
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t size = 0,
                                            unsigned int flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}
template <class T>
inline cudaError_t cudaMemPrefetchAsync(T *pointer, size_t size, cudaMemLocation location, unsigned int flags,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}
template <class T>
inline cudaError_t cudaMemAdvise(T *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise_v2(pointer, size, advice, location);
}

template <class T> inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
  return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}
template <class T> inline cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return cudaGetSymbolSize(size, (const void *)&symbol);
}
template <class T>
inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

template <class T>
inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes = 0,
                                    cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T>
inline cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                               size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T> inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T> inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T> inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig((const void *)kernel, config);
}
template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                                 size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize, sharedBytes);
}
template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                                          size_t sharedBytes, unsigned int flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, blockSize, sharedBytes,
                                                                flags);
}
template <class T>
inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel, int blocks,
                                                             int blockSize) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks, blockSize);
}
template <class T> inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config) {
  return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}
template <class T> inline cudaError_t cudaFuncGetName(const char **name, T *kernel) {
  return cudaFuncGetName(name, (const void *)kernel);
}
template <class T> inline cudaError_t cudaGetKernel(cudaKernel_t *kernel, T *stub) {
  return cudaGetKernel(kernel, (const void *)stub);
}
template <class T>
inline cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, T *kernel, const cudaLaunchConfig_t *config) {
  return cudaOccupancyMaxActiveClusters(clusters, (const void *)kernel, config);
}
template <class T>
inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, T *kernel, const cudaLaunchConfig_t *config) {
  return cudaOccupancyMaxPotentialClusterSize(size, (const void *)kernel, config);
}

template <class T>
inline cudaError_t cudaLibraryGetGlobal(T **pointer, size_t *size, cudaLibrary_t library, const char *name) {
  return cudaLibraryGetGlobal((void **)(void *)pointer, size, library, name);
}
template <class T>
inline cudaError_t cudaLibraryGetManaged(T **pointer, size_t *size, cudaLibrary_t library, const char *name) {
  return cudaLibraryGetManaged((void **)(void *)pointer, size, library, name);
}
template <class T>
inline cudaError_t cudaLibraryGetUnifiedFunction(T **function, cudaLibrary_t library, const char *name) {
  return cudaLibraryGetUnifiedFunction((void **)(void *)function, library, name);
}

// The object is deleted with its last reference.
template <class T>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned int references,
                                        unsigned int flags) {
  cudaHostFn_t destroy = [](void *pointer) { delete static_cast<T *>(pointer); };
  return cudaUserObjectCreate(object, owned, destroy, references, flags);
}

// A library's kernel has no type, so the arguments must have those of its parameters.
template <class... Arguments>
inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel, Arguments &&...arguments) {
  void *pointers[] = {(void *)__builtin_addressof(arguments)..., nullptr};
  return cudaLaunchKernelExC(config, (const void *)kernel, pointers);
}

// The arguments are converted to the kernel's parameter types, as in a call.
template <class... Parameters, class... Arguments>
inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                                      Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *pointers[] = {(void *)__builtin_addressof(converted)..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, pointers);
  }(static_cast<Arguments &&>(arguments)...);
}

// The largest block that keeps the most threads resident, and the smallest grid of them that fills the device.
template <class SharedBytesFor, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *minGridSize, int *blockSize, T kernel,
                                                                           SharedBytesFor sharedBytesFor,
                                                                           int blockSizeLimit = 0,
                                                                           unsigned int flags = 0) {
  if (!minGridSize || !blockSize || blockSizeLimit < 0) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  int device, processors, warp;
  if (cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel)) return error;
  if (cudaError_t error = cudaGetDevice(&device)) return error;
  if (cudaError_t error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device)) return error;
  if (cudaError_t error = cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device)) return error;
  int largest = attributes.maxThreadsPerBlock, mostThreads = 0;
  if (blockSizeLimit && blockSizeLimit < largest) largest = blockSizeLimit;
  *minGridSize = *blockSize = 0;
  for (int size = largest; size > 0; size = (size - 1) / warp * warp) {
    int blocks;
    if (cudaError_t error =
            cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kernel, size, sharedBytesFor(size), flags))
      return error;
    if (blocks * size <= mostThreads) continue;
    mostThreads = blocks * size;
    *minGridSize = blocks * processors;
    *blockSize = size;
  }
  return cudaSuccess;
}
template <class SharedBytesFor, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize, T kernel,
                                                                  SharedBytesFor sharedBytesFor,
                                                                  int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel, sharedBytesFor,
                                                                 blockSizeLimit);
}
template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, T kernel,
                                                               size_t sharedBytes = 0, int blockSizeLimit = 0,
                                                               unsigned int flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      minGridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit, flags);
}
template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T kernel,
                                                      size_t sharedBytes = 0, int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes, blockSizeLimit);
}

template <class T>
inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *dependencies, size_t count, const T &symbol,
                                                  const void *from, size_t size, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, (const void *)&symbol, from, size, offset,
                                        kind);
}
template <class T>
inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *dependencies, size_t count, void *to,
                                                    const T &symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, to, (const void *)&symbol, size, offset,
                                          kind);
}
template <class T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *from,
                                                        size_t size, size_t offset, cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, from, size, offset, kind);
}
template <class T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const T &symbol, size_t size,
                                                          size_t offset, cudaMemcpyKind kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void *)&symbol, size, offset, kind);
}
template <class T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                            const T &symbol, const void *from, size_t size,
                                                            size_t offset, cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void *)&symbol, from, size, offset, kind);
}
template <class T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                              void *to, const T &symbol, size_t size, size_t offset,
                                                              cudaMemcpyKind kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, (const void *)&symbol, size, offset, kind);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned int flags) {
  return cudaEventCreateWithFlags(event, flags);
}

// The forms that these two had before CUDA 12.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *faultyNode,
                                        char *log, size_t capacity) {
  if (faultyNode) *faultyNode = nullptr;
  if (log && capacity) *log = 0;
  return cudaGraphInstantiate(executable, graph, 0);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *faultyNode,
                                       cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, nullptr, nullptr};
  cudaError_t error = cudaGraphExecUpdate(executable, graph, &outcome);
  if (faultyNode) *faultyNode = outcome.errorNode;
  if (result) *result = outcome.result;
  return error;
}
