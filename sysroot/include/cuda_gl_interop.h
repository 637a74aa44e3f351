// The runtime API's calls for OpenGL. They compile, and ptxkit's libraries refuse them. Valid C and C++.
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>

#include "cuda_runtime_api.h"

enum cudaGLDeviceList { cudaGLDeviceListAll = 1, cudaGLDeviceListCurrentFrame = 2, cudaGLDeviceListNextFrame = 3 };
enum cudaGLMapFlags { cudaGLMapFlagsNone = 0, cudaGLMapFlagsReadOnly = 1, cudaGLMapFlagsWriteDiscard = 2 };

#ifdef __cplusplus
extern "C" {
#endif

#define __PTXKIT_RUNTIME_OPENGL_FUNCTIONS
#include "ptxkit/api/functions.h"
#undef __PTXKIT_RUNTIME_OPENGL_FUNCTIONS

#ifdef __cplusplus
}
#endif

#endif
