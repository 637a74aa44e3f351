// The shapes that an array may have, the copies that fit it, and the textures and surfaces that may be made of it.
#include "driver.h"

static CUarray array;

static CUresult create(size_t width, size_t height, size_t depth, unsigned flags) {
  return cuArray3DCreate(&array, &(CUDA_ARRAY3D_DESCRIPTOR){width, height, depth, CU_AD_FORMAT_SIGNED_INT16, 2, flags});
}

int main(void) {
  const unsigned layered = CUDA_ARRAY3D_LAYERED, cube = CUDA_ARRAY3D_CUBEMAP;
  CUcontext context = start();
  GIVES(CUDA_ERROR_INVALID_VALUE, create(0, 0, 0, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(131073, 0, 0, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(4, 0, 4, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(4, 4, 0, layered));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(4, 5, 6, cube));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(4, 4, 12, cube));
  GIVES(CUDA_ERROR_INVALID_VALUE, create(4, 4, 4, CUDA_ARRAY3D_TEXTURE_GATHER));
  OK(create(4, 4, 12, cube | layered));
  OK(create(4, 0, 4, layered));

  int texels[4] = {1, 2, 3, 4};
  CUdeviceptr memory;
  OK(cuMemAlloc(&memory, 1024));
  OK(create(4, 0, 0, 0));
  OK(cuMemcpyHtoA(array, 0, texels, sizeof texels));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuMemcpyHtoA(array, 4, texels, sizeof texels));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuMemcpyHtoA(array, 2, texels, 4));
  OK(cuMemcpyAtoA(array, 0, array, 12, 4));
  OK(cuMemcpyAtoD(memory, array, 0, 8));
  CHECK(word_at(memory) == 4 && word_at(memory + 4) == 2);

  CUtexObject texture;
  CUsurfObject surface;
  CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY, .res.array = {array}}, found;
  CUDA_TEXTURE_DESC how = {.filterMode = CU_TR_FILTER_MODE_LINEAR, .flags = CU_TRSF_READ_AS_INTEGER};
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuSurfObjectCreate(&surface, &resource));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuTexObjectCreate(&texture, &resource, &how, NULL));
  how.flags = 0;
  OK(cuTexObjectCreate(&texture, &resource, &how, NULL));
  OK(cuTexObjectGetResourceDesc(&found, texture));
  CHECK(found.resType == CU_RESOURCE_TYPE_ARRAY && found.res.array.hArray == array);
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuSurfObjectDestroy(texture));
  OK(cuTexObjectDestroy(texture));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuTexObjectDestroy(texture));

  CUDA_RESOURCE_DESC rows = {.resType = CU_RESOURCE_TYPE_PITCH2D,
                             .res.pitch2D = {memory, CU_AD_FORMAT_FLOAT, 1, 8, 32, 32}};
  OK(cuTexObjectCreate(&texture, &rows, &how, NULL));
  rows.res.pitch2D.height++;
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuTexObjectCreate(&texture, &rows, &how, NULL));

  OK(cuCtxDestroy(context));
  start();
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuArrayDestroy(array));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuTexObjectDestroy(texture));
}
