// The C and C++ libraries in a region, against the host's.
// flags: -std=c++20
#include <omp.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

#pragma omp declare target
struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() = default;
};
struct Square : Shape {
  int sides() const override { return 4; }
};

int first_seen(int value) {
  static int first = value;
  return first;
}

std::complex<double> formula(int i) {
  std::complex<double> z(2, i * 0.25);
  double real = std::sin(float(i)) + std::fmod(1e17, i + 3.0) + std::tgamma(i + 1) + __builtin_log(i + 1.0);
  _Complex double c = {i - 3.0, 2.0 - i};
  c = __builtin_cexp(c) + __builtin_csqrt(c) + __builtin_clog(c);
  real += __real__ c + 3 * __imag__ c;
  return std::exp(z) * std::sqrt(z) / std::conj(z) + std::abs(z) + std::pow(z, 2) + real;
}
#pragma omp end declare target

int main() {
  std::complex<double> values[8];
#pragma omp target teams distribute parallel for map(from : values)
  for (int i = 0; i < 8; i++) values[i] = formula(i);
  for (int i = 0; i < 8; i++) CHECK(std::abs(values[i] - formula(i)) < 1e-6);

  int sides, least, seen, length, is_aligned;
  char text[] = "seven";
#pragma omp target map(from : sides, least, seen, length, is_aligned)
  {
    Shape *shape = new Square;
    sides = shape->sides();
    delete shape;
    std::array<int, 3> numbers{sides, 1, 2};
    std::sort(numbers.begin(), numbers.end());
    least = numbers[0];
    seen = first_seen(sides);
    seen += first_seen(100);

    char *copy = static_cast<char *>(omp_aligned_calloc(256, 16, 1, omp_default_mem_alloc));
    assert(copy);
    is_aligned = reinterpret_cast<uintptr_t>(copy) % 256 == 0 && copy[15] == 0;
    length = strcmp(strcpy(copy, text), "sever") < 0 ? strlen(copy) : -1;
    omp_free(copy, omp_default_mem_alloc);
  }
  CHECK(sides == 4 && least == 1 && seen == 8 && length == 5 && is_aligned);
  puts("ok");
}
