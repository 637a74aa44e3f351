// Inputs, launch shapes and host references for the kernels in kernels.h.
#include "../harness.h"
#ifndef OPENCL
#include "../dialect.h"
#include "kernels.h"
#endif

using Floats = std::vector<float>;
using Ints = std::vector<int>;
using Bytes = std::vector<unsigned char>;
static const Dim line{128};

static void bench_smooth_rows() {
  const int n = 1024;
  Floats in = uniform<float>(n * n, 0, 1), gain = uniform<float>(n * n, 0.1, 0.9), want = in;
  for (int p = 0; p < n * n; p++)
    if (p % n) want[p] = want[p - 1] + gain[p] * (in[p] - want[p - 1]);
  auto din = upload(in), dg = upload(gain), out = upload(gain);
  Dim grid{n / 128};
  measure("smooth_rows", [&] { LAUNCH(smooth_rows, grid, line, n, din, dg, out); }, [&] { return close(download<float>(out, n * n), want, 1e-5); });
}

static void bench_similarity() {
  const int n = 128, length = 512;
  Floats rows = uniform<float>(n * length, 0, 1), want(n * n);
  for (int p = 0; p < n * n; p++)
    for (int k = 0; k < length; k++) want[p] += rows[p / n * length + k] * rows[p % n * length + k];
  auto dr = upload(rows), out = upload(Floats(n * n));
  Dim grid{n / 32, n / 8}, block{32, 8};
  measure("similarity", [&] { LAUNCH(similarity, grid, block, n, length, dr, out); }, [&] { return close(download<float>(out, n * n), want, 1e-4); });
}

static void bench_count_lines() {
  const int n = 8192, chunk = 1000;
  Bytes text = uniform<unsigned char>(n * chunk, 0, 60);
  Ints want(n);
  for (int i = 0; i < n * chunk; i++) want[i / chunk] += text[i] == 10;
  auto dt = upload(text);
  auto out = upload(Ints(n));
  Dim grid{n / 128};
  measure("count_lines", [&] { LAUNCH(count_lines, grid, line, chunk, dt, out); }, [&] { return close(download<int>(out, n), want); });
}

static void bench_outer_update() {
  const int n = 1000;
  Floats u = uniform<float>(n, 0, 1), v = uniform<float>(n, 0, 1), in = uniform<float>(n * n, 0, 1), want = in;
  for (int p = 0; p < n * n; p++) want[p] += u[p / n] * v[p % n];
  auto du = upload(u), dv = upload(v), din = upload(in), out = upload(in);
  Dim grid{n / 4, n / 4}, block{4, 4};
  measure("outer_update", [&] { LAUNCH(outer_update, grid, block, n, du, dv, din, out); }, [&] { return close(download<float>(out, n * n), want, 1e-6); });
}

static void bench_cheapest_path() {
  const int tiles = 4096;
  Ints tolls = uniform<int>(tiles * 256, 0, 100), cost = tolls, want(tiles * 16);
  for (int p = 0; p < tiles * 256; p++) {
    int y = p / 16 % 16, x = p % 16;
    if (x || y) cost[p] += std::min(y ? cost[p - 16] : 1 << 30, x ? cost[p - 1] : 1 << 30);
    want[p / 256 * 16 + x] = cost[p];
  }
  auto dt = upload(tolls), out = upload(Ints(tiles * 16));
  Dim grid{tiles}, block{16};
  measure("cheapest_path", [&] { LAUNCH(cheapest_path, grid, block, dt, out); }, [&] { return close(download<int>(out, tiles * 16), want); });
}

static void bench_pack_positive() {
  const int n = 1 << 19;
  Ints in = uniform<int>(n, -50, 1000), want(n);
  for (int i = 0; i < n; i += 128) std::copy_if(&in[i], &in[i] + 128, &want[i], [](int value) { return value > 0; });
  auto din = upload(in), out = upload(in);
  Dim grid{n / 128};
  measure("pack_positive", [&] { LAUNCH(pack_positive, grid, line, din, out); }, [&] { return close(download<int>(out, n), want); });
}

static void bench_infect() {
  const int n = 1 << 18;
  Bytes ill = uniform<unsigned char>(n, 0, 1.25), immune = uniform<unsigned char>(n, 0, 2), exposed(n);
  Ints starts = uniform<int>(n + 1, 1, 12), want(n);
  starts[0] = 0;
  for (int i = 0; i < n; i++) starts[i + 1] += starts[i];
  Ints contacts = uniform<int>(starts[n], 0, n);
  auto dill = upload(ill), dimmune = upload(immune), dexposed = upload(exposed);
  auto ds = upload(starts), dc = upload(contacts), day = upload(want);
  for (int i = 0; i < n; i++)
    for (int j = starts[i]; ill[i] && j < starts[i + 1]; j++)
      if (!immune[contacts[j]]) exposed[contacts[j]] = 1, want[contacts[j]] = 7;
  Dim grid{n / 128};
  measure("infect", [&] { LAUNCH(infect, grid, line, dill, ds, dc, dimmune, dexposed, day); },
          [&] { return close(download<int>(day, n), want) && close(download<unsigned char>(dexposed, n), exposed); });
}

static void bench_soften_tiles() {
  const int n = 512, rounds = 6;
  Floats in = uniform<float>(n * n, 0, 1), want = in;
  for (int round = 0; round < rounds; round++) {
    Floats old = want;
    for (int p = 0; p < n * n; p++) {
      int x = p % 16, y = p / n % 16;
      want[p] = 0.25f * (old[p - (x > 0)] + old[p + (x < 15)] + old[p - n * (y > 0)] + old[p + n * (y < 15)]);
    }
  }
  auto din = upload(in), out = upload(in);
  Dim grid{n / 16, n / 16}, block{16, 16};
  measure("soften_tiles", [&] { LAUNCH(soften_tiles, grid, block, n, rounds, din, out); }, [&] { return close(download<float>(out, n * n), want, 1e-6); });
}

static void bench_edit_distance() {
  const int n = 2048, length = 40;
  Ints words = uniform<int>(n * length, 0, 4), wanted = uniform<int>(length, 0, 4), want(n);
  for (int w = 0; w < n; w++) {
    int table[length + 1][length + 1];
    for (int i = 0; i <= length; i++)
      for (int j = 0; j <= length; j++)
        table[i][j] = !i || !j ? i + j : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (words[(i - 1) * n + w] != wanted[j - 1])});
    want[w] = table[length][length];
  }
  auto dw = upload(words), dp = upload(wanted), out = upload(Ints(n));
  Dim grid{n / 128};
  measure("edit_distance", [&] { LAUNCH(edit_distance, grid, line, n, length, dw, dp, out); }, [&] { return close(download<int>(out, n), want); });
}

static void bench_next_row() {
  const int n = 512, rows = 300;
  Floats a = uniform<float>(n * rows, 0, 1), b = uniform<float>(n * rows, 0, 1), c = uniform<float>(n * rows, 0, 1), want = a;
  for (int p = n; p < n * rows; p++) want[p] = want[p - n] * a[p] + b[p] * c[p];
  auto da = upload(a), db = upload(b), dc = upload(c), out = upload(a);
  Dim grid{n / 128};
  auto run = [&] {
    for (int y = 1; y < rows; y++) {
      LAUNCH(next_row, grid, line, n, y, da, db, dc, out);
      finish();
    }
  };
  measure("next_row", run, [&] { return close(download<float>(out, n * rows), want, 1e-5); });
}

int main(int argc, char **argv) {
  run_chosen(argc, argv, {
      {{"smooth_rows"}, bench_smooth_rows},
      {{"similarity"}, bench_similarity},
      {{"count_lines"}, bench_count_lines},
      {{"outer_update"}, bench_outer_update},
      {{"cheapest_path"}, bench_cheapest_path},
      {{"pack_positive"}, bench_pack_positive},
      {{"infect"}, bench_infect},
      {{"soften_tiles"}, bench_soften_tiles},
      {{"edit_distance"}, bench_edit_distance},
      {{"next_row"}, bench_next_row},
  });
}
