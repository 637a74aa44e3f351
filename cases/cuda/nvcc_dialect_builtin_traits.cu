// A source in nvcc's dialect can ask for built-in traits whose names libstdc++ has given to structs, as CCCL does.
#include <cstdio>
#include <type_traits>

#if __has_builtin(__make_unsigned) && __has_builtin(__make_signed)
template <class T> using Unsigned = __make_unsigned(T);
template <class T> using Signed = __make_signed(T);
#else
template <class T> using Unsigned = std::make_unsigned_t<T>;
template <class T> using Signed = std::make_signed_t<T>;
#endif

__global__ void convert(short number) {
  auto index = threadIdx;
  Unsigned<short> bits = number - index.x;
  printf("%d %d %d\n", bits, Signed<unsigned short>(bits), std::make_unsigned_t<char>(bits));
}

int main() {
  convert<<<1, 1>>>(-2);
  return cudaDeviceSynchronize();
}
