// Ray-marches the Mandelbulb fractal, one thread to a pixel: ptxkit run -O2 examples/mandelbulb.cu -- picture.png
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

#include "picture.h"

__device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
__device__ float3 unit(float3 a) { return a * rsqrtf(dot(a, a)); }
__device__ float3 mix(float3 a, float3 b, float t) { return a * (1 - t) + b * t; }

__device__ float2 eighth_power(float2 z) {
  for (int i = 0; i < 3; i++) z = {z.x * z.x - z.y * z.y, 2 * z.x * z.y};
  return z;
}

struct Sample {
  float distance;  // No part of the fractal is nearer than this.
  float closest;   // How near the orbit came to the origin, which picks the colour.
};

// Iterates p -> p^8 + c, where the power multiplies both spherical angles by eight.
__device__ Sample sample(float3 c) {
  float3 p = c;
  float squared = dot(p, p), derivative = 1, closest = squared;
  for (int i = 0; i < 5 && squared < 64; i++) {
    derivative = 8 * squared * squared * squared * sqrtf(squared) * derivative + 1;
    float radius = sqrtf(p.x * p.x + p.z * p.z) + 1e-9f;
    float2 polar = eighth_power({p.y, radius}), azimuth = eighth_power({p.z / radius, p.x / radius});
    p = c + float3{polar.y * azimuth.y, polar.x, polar.y * azimuth.x};
    squared = dot(p, p);
    closest = fminf(closest, squared);
  }
  return {0.25f * logf(squared) * sqrtf(squared) / derivative, closest};
}

__device__ float3 surface_normal(float3 p) {
  const float step = 5e-4f, here = sample(p).distance;
  return unit({sample(p + float3{step, 0, 0}).distance - here, sample(p + float3{0, step, 0}).distance - here,
               sample(p + float3{0, 0, step}).distance - here});
}

// 0 in shadow and 1 in full light. A ray that only just misses the surface gives something between.
__device__ float sunlight(float3 p, float3 sun) {
  float light = 1;
  for (float t = 0.01f; t < 1.5f && light > 0.01f;) {
    float distance = sample(p + sun * t).distance;
    light = fminf(light, 16 * distance / t);
    t += fmaxf(distance, 0.01f);
  }
  return fmaxf(light, 0);
}

__device__ float3 trace(float3 eye, float3 ray, float3 sky) {
  const float3 sun = unit({0.2f, 0.8f, 0.7f});
  float t = 1.5f;
  for (int steps = 0; steps < 128 && t < 4.2f; steps++) {
    float3 p = eye + ray * t;
    Sample near = sample(p);
    if (near.distance < 4e-4f * t) {
      float3 normal = surface_normal(p);
      float depth = __saturatef(2.2f * near.closest - 0.9f), direct = fmaxf(dot(normal, sun), 0) * sunlight(p, sun);
      float3 paint = mix({0.45f, 0.04f, 0.10f}, {1.0f, 0.62f, 0.22f}, depth);
      float open_sky = (0.15f + depth) * (0.6f + 0.4f * normal.y);
      return paint * (1.1f * direct + 0.15f * open_sky) + float3{0.02f, 0.06f, 0.12f} * open_sky;
    }
    t += near.distance;
  }
  return sky;
}

__device__ unsigned char to_byte(float light) { return 255 * sqrtf(__saturatef(light)); }

__global__ void render(uchar3 *pixels, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float u = (x - 0.5f * width) / height, v = (0.5f * height - y) / height;
  float3 eye = {1.7f, 1.4f, 1.9f}, forward = unit(eye * -1), right = unit(cross(forward, {0, 1, 0}));
  float3 ray = unit(forward * 1.12f + right * u + cross(right, forward) * v);
  float3 colour = trace(eye, ray, float3{0.02f, 0.04f, 0.09f} * expf(-2.5f * (u * u + v * v)));
  pixels[y * width + x] = {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z)};
}

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(1);
}

int main(int argc, char **argv) {
  const int width = 1280, height = 960;
  const char *path = argc > 1 ? argv[1] : "mandelbulb.png";
  uchar3 *pixels;
  cudaEvent_t start, stop;
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  check(cudaMallocManaged(&pixels, width * height * sizeof *pixels));
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));

  // The first frame pays for loading the kernel, so the second is the one that is timed.
  for (int frame = 0; frame < 2; frame++) {
    check(cudaEventRecord(start));
    render<<<dim3(width / 8, height / 8), dim3(8, 8)>>>(pixels, width, height);
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
  }
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, start, stop));

  Picture picture{pixels, width, height};
  if (isatty(STDOUT_FILENO)) preview(picture, 80);
  if (!save_png(picture, path)) return perror(path), 1;
  printf("%d x %d pixels in %.1f ms on %s, saved as %s\n", width, height, milliseconds, device.name, path);
}
