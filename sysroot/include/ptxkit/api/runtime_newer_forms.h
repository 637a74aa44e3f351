// C++ overloads for the calls whose arguments CUDA 13 changed, and for batches. A part of cuda_runtime_api.h.

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *parameters) {
  return cudaGraphAddNode_v2(node, graph, dependencies, edges, count, parameters);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                     cudaGraphEdgeData *edges, size_t *count) {
  return cudaGraphGetEdges_v2(graph, from, to, edges, count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges,
                                                size_t *count) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                  cudaGraphEdgeData *edges, size_t *count) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *edges, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                               size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}

// These are templates, so that the older form wins where a call fits both.
template <class = void>
inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                            unsigned long long *id, cudaGraph_t *graph,
                                            const cudaGraphNode_t **dependencies, const cudaGraphEdgeData **edges,
                                            size_t *count = nullptr) {
  return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edges, count);
}
template <class = void>
inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                       const cudaGraphEdgeData *edges, size_t count,
                                                       unsigned int flags = 0) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, edges, count, flags);
}

template <class To, class From>
inline cudaError_t cudaMemcpyBatchAsync(To *const *to, From *const *from, const size_t *sizes, size_t count,
                                        cudaMemcpyAttributes *attributes, size_t *attributeStarts,
                                        size_t attributeCount, size_t *faultyIndex, cudaStream_t stream) {
  cudaError_t (*call)(void **, void **, size_t *, size_t, cudaMemcpyAttributes *, size_t *, size_t, size_t *,
                      cudaStream_t) = cudaMemcpyBatchAsync;
  return call((void **)to, (void **)from, (size_t *)sizes, count, attributes, attributeStarts, attributeCount,
              faultyIndex, stream);
}
template <class To, class From>
inline cudaError_t cudaMemcpyBatchAsync(To *const *to, From *const *from, const size_t *sizes, size_t count,
                                        cudaMemcpyAttributes *attributes, size_t *attributeStarts,
                                        size_t attributeCount, cudaStream_t stream) {
  size_t faultyIndex;
  return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, attributeStarts, attributeCount, &faultyIndex,
                              stream);
}
template <class To, class From>
inline cudaError_t cudaMemcpyBatchAsync(To *const *to, From *const *from, const size_t *sizes, size_t count,
                                        cudaMemcpyAttributes attributes, size_t *faultyIndex, cudaStream_t stream) {
  size_t start = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &start, 1, faultyIndex, stream);
}
template <class To, class From>
inline cudaError_t cudaMemcpyBatchAsync(To *const *to, From *const *from, const size_t *sizes, size_t count,
                                        cudaMemcpyAttributes attributes, cudaStream_t stream) {
  size_t faultyIndex;
  return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, &faultyIndex, stream);
}
inline cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *operations, unsigned long long flags,
                                          cudaStream_t stream) {
  size_t faultyIndex;
  return cudaMemcpy3DBatchAsync(count, operations, &faultyIndex, flags, stream);
}

#define __PTXKIT_PREFETCHES(name)                                                                                    \
  template <class T>                                                                                                 \
  inline cudaError_t name(T **pointers, size_t *sizes, size_t count, cudaMemLocation *locations,                     \
                          size_t *locationStarts, size_t locationCount, unsigned long long flags,                    \
                          cudaStream_t stream) {                                                                     \
    return name((void **)(void *)pointers, sizes, count, locations, locationStarts, locationCount, flags, stream);   \
  }                                                                                                                  \
  template <class T>                                                                                                 \
  inline cudaError_t name(T **pointers, size_t *sizes, size_t count, cudaMemLocation location,                       \
                          unsigned long long flags, cudaStream_t stream) {                                           \
    size_t start = 0;                                                                                                \
    return name(pointers, sizes, count, &location, &start, 1, flags, stream);                                        \
  }
__PTXKIT_PREFETCHES(cudaMemPrefetchBatchAsync)
__PTXKIT_PREFETCHES(cudaMemDiscardAndPrefetchBatchAsync)
#undef __PTXKIT_PREFETCHES
