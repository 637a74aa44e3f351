// A store of the low bytes of a computed float or double gets its bits, and not its value as an integer.
#include <stdio.h>
#include <string.h>

struct Results {
  unsigned word;
  unsigned short halves[2];
  unsigned char bytes[3];
};

__global__ void cut(double x, float y, Results *out) {
  out->word = __double_as_longlong(1 / x);
  out->halves[0] = __double_as_longlong(sqrt(x));
  out->bytes[0] = __double_as_longlong(x * x);
  out->bytes[1] = __double_as_longlong(3 / x);
  out->halves[1] = __float_as_uint(1 / y);
  out->bytes[2] = __float_as_uint(y * y);
}

template <class T, class Float> static T low(Float value) {
  T bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

int main() {
  const double x = 0.1234567;
  const float y = 0.7654321f;
  Results *out;
  if (cudaMallocManaged(&out, sizeof *out)) return 1;
  cut<<<1, 1>>>(x, y, out);
  if (cudaDeviceSynchronize()) return 1;
  bool is_right = out->word == low<unsigned>(1 / x) && out->halves[0] == low<unsigned short>(sqrt(x)) &&
                  out->bytes[0] == low<unsigned char>(x * x) && out->bytes[1] == low<unsigned char>(3 / x) &&
                  out->halves[1] == low<unsigned short>(1 / y) && out->bytes[2] == low<unsigned char>(y * y);
  puts(is_right ? "ok" : "wrong");
}
