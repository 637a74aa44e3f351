// Kernels whose accesses or control flow do not suit vectors, and a few that should.

KERNEL gemv(int n, GLOBAL const float *matrix, GLOBAL const float *x, GLOBAL float *y) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += matrix[GX * n + k] * x[k];
  y[GX] = sum;
}

KERNEL untiled_matmul(int n, GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[GY * n + k] * b[k * n + GX];
  c[GY * n + GX] = sum;
}

HELPER int clamped(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

KERNEL blur(int n, GLOBAL const unsigned char *in, GLOBAL unsigned char *out) {
  int sum = 0;
  for (int dy = -2; dy <= 2; dy++)
    for (int dx = -2; dx <= 2; dx++) sum += in[clamped(GY + dy, n) * n + clamped(GX + dx, n)];
  out[GY * n + GX] = sum / 25;
}

KERNEL heat(int n, GLOBAL const double *in, GLOBAL double *out) {
  int x = GX, y = GY;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = 1; z < n - 1; z++) {
    int i = (z * n + y) * n + x;
    out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

KERNEL search(int n, GLOBAL const int *sorted, GLOBAL const int *keys, GLOBAL int *places) {
  int key = keys[GX], low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  places[GX] = low;
}

KERNEL frontier(int level, GLOBAL const int *starts, GLOBAL const int *edges, GLOBAL const int *levels, GLOBAL int *reached) {
  if (levels[GX] != level) return;
  for (int k = starts[GX]; k < starts[GX + 1]; k++)
    if (levels[edges[k]] > level) reached[edges[k]] = 1;
}

KERNEL permute(GLOBAL const int *from, GLOBAL const float *in, GLOBAL float *out) { out[GX] = in[from[GX]]; }

KERNEL bitonic(int run, int distance, GLOBAL const int *in, GLOBAL int *out) {
  int i = GX, other = i ^ distance;
  if (other < i) return;
  int a = in[i], b = in[other], swaps = (a > b) == ((i & run) == 0);
  out[i] = swaps ? b : a;
  out[other] = swaps ? a : b;
}

KERNEL particles(float dt, GLOBAL const float *in, GLOBAL float *out) {
  GLOBAL const float *before = in + 6 * GX;
  GLOBAL float *after = out + 6 * GX;
  for (int axis = 0; axis < 3; axis++) {
    after[axis] = before[axis] + dt * before[3 + axis];
    after[3 + axis] = 0.5f * before[3 + axis];
  }
}

KERNEL nearest(int centres, int features, GLOBAL const float *points, GLOBAL const float *means, GLOBAL int *owners) {
  float best = 1e30f;
  int owner = 0;
  for (int c = 0; c < centres; c++) {
    float distance = 0;
    for (int f = 0; f < features; f++) {
      float d = points[GX * features + f] - means[c * features + f];
      distance += d * d;
    }
    if (distance < best) best = distance, owner = c;
  }
  owners[GX] = owner;
}

KERNEL median(GLOBAL const int *in, GLOBAL int *out) {
  int window[15];
  for (int i = 0; i < 15; i++) {
    int value = in[GX + i], j = i;
    for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
    window[j] = value;
  }
  out[GX] = window[7];
}

KERNEL tally(GLOBAL const int *keys, GLOBAL int *counts) { atomicAdd(&counts[keys[GX]], 1); }

KERNEL substitute(GLOBAL const unsigned *table, GLOBAL const unsigned *in, GLOBAL unsigned *out) {
  unsigned state = in[GX];
  for (int round = 0; round < 16; round++) state = table[state & 255] ^ (state >> 8);
  out[GX] = state;
}

KERNEL collatz(GLOBAL int *steps) {
  int count = 0;
  for (unsigned long value = GX + 1; value != 1; count++) value = value % 2 ? 3 * value + 1 : value / 2;
  steps[GX] = count;
}
