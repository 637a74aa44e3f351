// The CUDA driver API, with the values and layouts of the release below and what CUDA 13.1 adds. Valid C and C++.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stddef.h>
#include <stdint.h>

#include "ptxkit/api/release.h"

#define CUDA_VERSION __PTXKIT_CUDA_VERSION

// Calling conventions, which are empty on Linux.
#define CUDAAPI
#define CUDA_CB

#ifdef __cplusplus
extern "C" {
#endif

// Each part may use those above it.
#include "ptxkit/api/driver/core.h"
#include "ptxkit/api/driver/devices.h"
#include "ptxkit/api/driver/modules.h"
#include "ptxkit/api/driver/memory.h"
#include "ptxkit/api/driver/textures.h"
#include "ptxkit/api/driver/copies.h"
#include "ptxkit/api/driver/streams.h"
#include "ptxkit/api/driver/launches.h"
#include "ptxkit/api/driver/tensor_maps.h"
#include "ptxkit/api/driver/external.h"
#include "ptxkit/api/driver/graphs.h"
#include "ptxkit/api/driver/tools.h"

#define __PTXKIT_DRIVER_FUNCTIONS
#include "ptxkit/api/functions.h"
#undef __PTXKIT_DRIVER_FUNCTIONS

#ifdef __cplusplus
}
#endif

// CUDA 13 gave these calls one more argument, and their count picks the form. An overload would break `decltype`.
#if !defined(__cplusplus) || __cplusplus >= 201103L
#define __PTXKIT_FIFTH(a, b, c, d, e, ...) e
#define __PTXKIT_SIXTH(a, ...) __PTXKIT_FIFTH(__VA_ARGS__)
#define __PTXKIT_SEVENTH(a, ...) __PTXKIT_SIXTH(__VA_ARGS__)
#define cuCtxCreate_v2(...) __PTXKIT_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, )(__VA_ARGS__)
#endif
// Not in C, where a list of nodes is often a compound literal, whose commas would count.
#if defined(__cplusplus) && __cplusplus >= 201103L
#define cuGraphAddNode(...) __PTXKIT_SEVENTH(__VA_ARGS__, cuGraphAddNode_v2, cuGraphAddNode, )(__VA_ARGS__)
#define cuGraphGetEdges(...) __PTXKIT_SIXTH(__VA_ARGS__, cuGraphGetEdges_v2, cuGraphGetEdges, )(__VA_ARGS__)
#define cuGraphAddDependencies(...) \
  __PTXKIT_SIXTH(__VA_ARGS__, cuGraphAddDependencies_v2, cuGraphAddDependencies, )(__VA_ARGS__)
#define cuGraphRemoveDependencies(...) \
  __PTXKIT_SIXTH(__VA_ARGS__, cuGraphRemoveDependencies_v2, cuGraphRemoveDependencies, )(__VA_ARGS__)
#define cuGraphNodeGetDependencies(...) \
  __PTXKIT_FIFTH(__VA_ARGS__, cuGraphNodeGetDependencies_v2, cuGraphNodeGetDependencies, )(__VA_ARGS__)
#define cuGraphNodeGetDependentNodes(...) \
  __PTXKIT_FIFTH(__VA_ARGS__, cuGraphNodeGetDependentNodes_v2, cuGraphNodeGetDependentNodes, )(__VA_ARGS__)
#endif

#endif
