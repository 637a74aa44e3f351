// Inputs and timing for the suites' rewrites for a CPU.
#pragma once
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

template <class T> static T *uniform(size_t n, double low, double high) {
  static std::mt19937 engine(7);
  T *values = new T[n];
  for (size_t i = 0; i < n; i++) values[i] = T(low + (high - low) * (engine() / 4294967296.0));
  return values;
}

template <class Run> static void measure(const char *name, Run run) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 || spent < 200; spent += times.back()) {
    auto start = Clock::now();
    run();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::printf("%s %.4f ok\n", name, times[times.size() / 2]);
}

#define PARALLEL _Pragma("omp parallel for schedule(static)")
