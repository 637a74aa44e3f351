// Volumes, layers, mipmaps and surfaces: what is copied into an array is what kernels read, and the other way round.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

const int W = 4, H = 2, D = 3;

__global__ void sample(cudaTextureObject_t volume, cudaTextureObject_t layers, cudaTextureObject_t mipmap, float *out) {
  out[0] = tex3D<float>(volume, 3.5f, 1.5f, 2.5f);
  out[1] = tex3D<float>(volume, 1.5f, 0.5f, 1.0f);
  out[2] = tex2DLayered<float>(layers, 2.5f, 1.0f, 1);
  out[3] = tex2DLod<float>(mipmap, 0.75f, 0.5f, 1);
  out[4] = tex2DLod<float>(mipmap, 0.75f, 0.5f, 1.5f);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  int x = threadIdx.x * sizeof(short2), y = threadIdx.y;
  short2 texel = surf2Dread<short2>(surface, x, y);
  surf2Dwrite(make_short2(texel.y, -texel.x), surface, x, y);
}

static cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
  return resource;
}

static cudaTextureObject_t filtered(const cudaResourceDesc &resource) {
  cudaTextureDesc how = {}, found;
  cudaTextureObject_t texture;
  how.filterMode = how.mipmapFilterMode = cudaFilterModeLinear, how.maxMipmapLevelClamp = 9;
  how.normalizedCoords = resource.resType == cudaResourceTypeMipmappedArray;
  CU(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  CU(cudaGetTextureObjectTextureDesc(&found, texture));
  CHECK(!memcmp(&found, &how, sizeof how));
  return texture;
}

static cudaArray_t block(unsigned flags) {
  float values[D][H][W];
  for (int i = 0; i < D * H * W; i++)
    values[i / (H * W)][i / W % H][i % W] = i / (H * W) * 100 + i / W % H * 10 + i % W;
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(W, H, D), copy.kind = cudaMemcpyHostToDevice;
  copy.srcPtr = make_cudaPitchedPtr(values, sizeof values[0][0], W, H);
  CU(cudaMalloc3DArray(&copy.dstArray, &channels, copy.extent, flags));
  CU(cudaMemcpy3D(&copy));
  copy.dstPos.x = 1;
  CHECK(cudaMemcpy3D(&copy) == cudaErrorInvalidValue);
  return copy.dstArray;
}

int main() {
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
  cudaArray_t level;
  cudaExtent extent;
  const float second[2] = {10, 20}, third = 50;
  CU(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &channels, make_cudaExtent(W, H, 0), 9));
  CHECK(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, 3) == cudaErrorInvalidValue);
  CU(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, 1));
  CU(cudaArrayGetInfo(nullptr, &extent, nullptr, level));
  CHECK(extent.width == 2 && extent.height == 1 && extent.depth == 0);
  CU(cudaMemcpyToArray(level, 0, 0, second, sizeof second, cudaMemcpyHostToDevice));
  CU(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, 2));
  CU(cudaMemcpyToArray(level, 0, 0, &third, sizeof third, cudaMemcpyHostToDevice));

  float *out;
  CU(cudaMallocManaged(&out, 5 * sizeof *out));
  cudaResourceDesc volume = resource_of(block(0)), layers = resource_of(block(cudaArrayLayered));
  sample<<<1, 1>>>(filtered(volume), filtered(layers), filtered(mipmap), out);
  CU(cudaDeviceSynchronize());
  CHECK(out[0] == 213 && out[1] == 51 && out[2] == 107 && out[3] == 20 && out[4] == 35);
  CU(cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap));

  short2 texels[D][W], run[W + 2];
  for (int i = 0; i < D * W; i++) texels[i / W][i % W] = make_short2(i, 100 + i);
  cudaArray_t canvas;
  cudaSurfaceObject_t surface;
  channels = cudaCreateChannelDesc<float3>();
  CHECK(cudaMallocArray(&canvas, &channels, W, D) == cudaErrorInvalidChannelDescriptor);
  channels = cudaCreateChannelDesc<short2>();
  CU(cudaMallocArray(&canvas, &channels, W, D, cudaArraySurfaceLoadStore));
  CU(cudaMemcpy2DToArray(canvas, 0, 0, texels, sizeof texels[0], sizeof texels[0], D, cudaMemcpyHostToDevice));
  cudaResourceDesc resource = resource_of(canvas);
  CU(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<1, dim3(W, D)>>>(surface);
  // The end of one row, a whole row, and the start of the next.
  CU(cudaMemcpyFromArray(run, canvas, (W - 1) * sizeof(short2), 0, sizeof run, cudaMemcpyDeviceToHost));
  for (int i = 0; i < W + 2; i++) CHECK(run[i].x == 100 + W - 1 + i && run[i].y == -(W - 1 + i));

  cudaTextureDesc how = {};
  cudaTextureObject_t texture;
  how.filterMode = cudaFilterModeLinear;
  CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr) == cudaErrorInvalidFilterSetting);
  CU(cudaDestroySurfaceObject(surface));
  CU(cudaFreeArray(canvas));
  puts("ok");
  return 0;
}
