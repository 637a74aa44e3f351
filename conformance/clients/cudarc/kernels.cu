__constant__ float bias;

extern "C" __global__ void affine(float *values, float scale, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = values[i] * scale + bias;
}
