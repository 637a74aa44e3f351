// The driver API's calls for OpenGL. They compile, and ptxkit's libraries refuse them. Valid C and C++.
#ifndef CUDAGL_H
#define CUDAGL_H

#include <GL/gl.h>

#include "cuda.h"

typedef enum CUGLDeviceList_enum {
  CU_GL_DEVICE_LIST_ALL = 1, CU_GL_DEVICE_LIST_CURRENT_FRAME = 2, CU_GL_DEVICE_LIST_NEXT_FRAME = 3,
} CUGLDeviceList;

typedef enum CUGLmap_flags_enum {
  CU_GL_MAP_RESOURCE_FLAGS_NONE = 0, CU_GL_MAP_RESOURCE_FLAGS_READ_ONLY = 1, CU_GL_MAP_RESOURCE_FLAGS_WRITE_DISCARD = 2,
} CUGLmap_flags;

#ifdef __cplusplus
extern "C" {
#endif

#define __PTXKIT_DRIVER_OPENGL_FUNCTIONS
#include "ptxkit/api/functions.h"
#undef __PTXKIT_DRIVER_OPENGL_FUNCTIONS

#ifdef __cplusplus
}
#endif

#endif
