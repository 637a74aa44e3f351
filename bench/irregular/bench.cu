// Inputs, launch shapes and host references for the kernels in kernels.h.
#include "../harness.h"
#ifndef OPENCL
#include "../dialect.h"
#include "kernels.h"
#endif

using Floats = std::vector<float>;
using Ints = std::vector<int>;
static const Dim line{256}, square{16, 16};

template <class T, class U> static auto equals(Handle<T> out, const std::vector<U> &want, double tolerance = 0) {
  return [out, &want, tolerance] { return close(download<T>(out, want.size()), want, tolerance); };
}

static void bench_gemv() {
  const int n = 2048;
  Floats matrix = uniform<float>(n * n, -1, 1), x = uniform<float>(n, -1, 1), want(n);
  for (int i = 0; i < n * n; i++) want[i / n] += matrix[i] * x[i % n];
  auto dm = upload(matrix), dx = upload(x), out = upload(Floats(n));
  Dim grid{n / 256};
  measure("gemv", [&] { LAUNCH(gemv, grid, line, n, dm, dx, out); }, equals<float>(out, want, 1e-4));
}

static void bench_untiled_matmul() {
  const int n = 400;
  Floats a = uniform<float>(n * n, -1, 1), b = uniform<float>(n * n, -1, 1), want(n * n);
  for (int y = 0; y < n; y++)
    for (int k = 0; k < n; k++)
      for (int x = 0; x < n; x++) want[y * n + x] += a[y * n + k] * b[k * n + x];
  auto da = upload(a), db = upload(b), out = upload(Floats(n * n));
  Dim grid{n / 16, n / 16};
  measure("untiled", [&] { LAUNCH(untiled_matmul, grid, square, n, da, db, out); }, equals<float>(out, want, 1e-4));
}

static void bench_blur() {
  const int n = 1024;
  auto in = uniform<unsigned char>(n * n, 0, 256), want = in;
  for (int i = 0; i < n * n; i++) {
    int sum = 0;
    for (int k = 0; k < 25; k++) sum += in[std::clamp(i / n + k / 5 - 2, 0, n - 1) * n + std::clamp(i % n + k % 5 - 2, 0, n - 1)];
    want[i] = sum / 25;
  }
  auto din = upload(in), out = upload(in);
  Dim grid{n / 16, n / 16};
  measure("blur", [&] { LAUNCH(blur, grid, square, n, din, out); }, equals<unsigned char>(out, want));
}

static void bench_heat() {
  const int n = 128;
  auto in = uniform<double>(n * n * n, 0, 1), want = in;
  auto is_inside = [](int i) { return i % n != 0 && i % n != n - 1; };
  for (int i = 0; i < n * n * n; i++)
    if (is_inside(i) && is_inside(i / n) && is_inside(i / n / n))
      want[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  auto din = upload(in), out = upload(in);
  Dim grid{n / 32, n / 8}, block{32, 8};
  measure("heat", [&] { LAUNCH(heat, grid, block, n, din, out); }, equals<double>(out, want, 1e-12));
}

static void bench_search() {
  const int n = 1 << 16, queries = 1 << 18;
  Ints sorted = uniform<int>(n, 0, 1e9), keys = uniform<int>(queries, 0, 1e9), want;
  std::sort(sorted.begin(), sorted.end());
  for (int key : keys) want.push_back(std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin());
  auto ds = upload(sorted), dk = upload(keys), out = upload(Ints(queries));
  Dim grid{queries / 256};
  measure("search", [&] { LAUNCH(search, grid, line, n, ds, dk, out); }, equals<int>(out, want));
}

static void bench_frontier() {
  const int n = 1 << 18, level = 2;
  Ints degrees = uniform<int>(n, 0, 24), levels = uniform<int>(n, 0, 4), starts(n + 1), want(n);
  for (int i = 0; i < n; i++) starts[i + 1] = starts[i] + degrees[i];
  Ints edges = uniform<int>(starts[n], 0, n);
  for (int i = 0; i < n; i++)
    for (int k = starts[i]; k < starts[i + 1] && levels[i] == level; k++) want[edges[k]] |= levels[edges[k]] > level;
  auto ds = upload(starts), de = upload(edges), dl = upload(levels), out = upload(Ints(n));
  Dim grid{n / 256};
  measure("frontier", [&] { LAUNCH(frontier, grid, line, level, ds, de, dl, out); }, equals<int>(out, want));
}

static void bench_permute() {
  const int n = 1 << 21, choices = 1 << 16;
  Ints from = uniform<int>(n, 0, choices);
  Floats in = uniform<float>(choices, 0, 1), want;
  for (int i : from) want.push_back(in[i]);
  auto df = upload(from);
  auto din = upload(in), out = upload(Floats(n));
  Dim grid{n / 256};
  measure("permute", [&] { LAUNCH(permute, grid, line, df, din, out); }, equals<float>(out, want));
}

static void bench_bitonic() {
  const int n = 1 << 21, run = 1024, distance = 4;
  Ints in = uniform<int>(n, 0, 1e9), want(n);
  for (int i = 0; i < n; i++) want[i] = !(i & distance) == !(i & run) ? std::min(in[i], in[i ^ distance]) : std::max(in[i], in[i ^ distance]);
  auto din = upload(in), out = upload(Ints(n));
  Dim grid{n / 256};
  measure("bitonic", [&] { LAUNCH(bitonic, grid, line, run, distance, din, out); }, equals<int>(out, want));
}

static void bench_particles() {
  const int n = 1 << 19;
  Floats in = uniform<float>(6 * n, -1, 1), want(6 * n);
  for (int i = 0; i < 6 * n; i++) want[i] = i % 6 < 3 ? in[i] + 0.25f * in[i + 3] : 0.5f * in[i];
  auto din = upload(in), out = upload(Floats(6 * n));
  Dim grid{n / 256};
  measure("particles", [&] { LAUNCH(particles, grid, line, 0.25f, din, out); }, equals<float>(out, want, 1e-6));
}

static void bench_nearest() {
  const int n = 1 << 15, centres = 16, features = 20;
  // Whole numbers keep the sums exact, and so the choice among close centres.
  Ints whole_points = uniform<int>(n * features, 0, 100), whole_means = uniform<int>(centres * features, 0, 100), want(n);
  for (int i = 0; i < n; i++) {
    Ints distances(centres);
    for (int k = 0; k < centres * features; k++) distances[k / features] += std::pow(whole_points[i * features + k % features] - whole_means[k], 2);
    want[i] = std::min_element(distances.begin(), distances.end()) - distances.begin();
  }
  auto dp = upload(Floats(whole_points.begin(), whole_points.end())), dm = upload(Floats(whole_means.begin(), whole_means.end()));
  auto out = upload(Ints(n));
  Dim grid{n / 256};
  measure("nearest", [&] { LAUNCH(nearest, grid, line, centres, features, dp, dm, out); }, equals<int>(out, want));
}

static void bench_median() {
  const int n = 1 << 16;
  Ints in = uniform<int>(n + 14, 0, 1000), want(n);
  for (int i = 0; i < n; i++) {
    Ints window(&in[i], &in[i] + 15);
    std::sort(window.begin(), window.end());
    want[i] = window[7];
  }
  auto din = upload(in), out = upload(Ints(n));
  Dim grid{n / 256};
  measure("median", [&] { LAUNCH(median, grid, line, din, out); }, equals<int>(out, want));
}

static void bench_tally() {
  const int n = 1 << 19, bins = 1 << 16;
  Ints keys = uniform<int>(n, 0, bins), want(bins);
  for (int key : keys) want[key]++;
  auto dk = upload(keys), out = upload(Ints(bins));
  Dim grid{n / 256};
  measure("tally", [&] { LAUNCH(tally, grid, line, dk, out); }, equals<int>(out, want), false);
}

static void bench_substitute() {
  const int n = 1 << 19;
  auto table = uniform<unsigned>(256, 0, 4e9), in = uniform<unsigned>(n, 0, 4e9), want = in;
  for (unsigned &state : want)
    for (int round = 0; round < 16; round++) state = table[state & 255] ^ (state >> 8);
  auto dt = upload(table), din = upload(in), out = upload(in);
  Dim grid{n / 256};
  measure("substitute", [&] { LAUNCH(substitute, grid, line, dt, din, out); }, equals<unsigned>(out, want));
}

static void bench_collatz() {
  const int n = 1 << 16;
  Ints want(n);
  for (int i = 0; i < n; i++)
    for (unsigned long value = i + 1; value != 1; want[i]++) value = value % 2 ? 3 * value + 1 : value / 2;
  auto out = upload(Ints(n));
  Dim grid{n / 256};
  measure("collatz", [&] { LAUNCH(collatz, grid, line, out); }, equals<int>(out, want));
}

int main(int argc, char **argv) {
  run_chosen(argc, argv, {
      {{"gemv"}, bench_gemv},
      {{"untiled"}, bench_untiled_matmul},
      {{"blur"}, bench_blur},
      {{"heat"}, bench_heat},
      {{"search"}, bench_search},
      {{"frontier"}, bench_frontier},
      {{"permute"}, bench_permute},
      {{"bitonic"}, bench_bitonic},
      {{"particles"}, bench_particles},
      {{"nearest"}, bench_nearest},
      {{"median"}, bench_median},
      {{"tally"}, bench_tally},
      {{"substitute"}, bench_substitute},
      {{"collatz"}, bench_collatz},
  });
}
