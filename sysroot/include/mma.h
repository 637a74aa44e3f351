// nvcuda::wmma: matrix products by a whole warp. Each shape and type needs the board that has its instructions.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header
#define __PTXKIT_WMMA __device__ __PTXKIT_INLINE

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace wmma
}  // namespace nvcuda

#include "ptxkit/wmma_shapes.h"

namespace nvcuda {
namespace wmma {

template <class __Use, int __M, int __N, int __K, class __T, class __Layout = void>
struct fragment : __elements<__T, __matrix<__Use, __M, __N, __K, __T>::__count> {};

template <class __Use, int __M, int __N, int __K, class __T, class __Layout>
__PTXKIT_WMMA void fill_fragment(fragment<__Use, __M, __N, __K, __T, __Layout> &__fragment,
                                 const typename __encoding<__T>::__storage &__value) {
  constexpr int __bits = __encoding<__T>::__bits;
  for (auto &__element : __fragment.x) {
    if constexpr (__bits < 8) __element = (__value & ((1u << __bits) - 1)) * (~0u / ((1u << __bits) - 1));
    else __element = __value;
  }
}

template <class __Use, int __M, int __N, int __K, class __T, class __Layout>
__PTXKIT_WMMA void load_matrix_sync(fragment<__Use, __M, __N, __K, __T, __Layout> &__fragment,
                                    const typename __encoding<__T>::__memory *__from, unsigned __stride) {
  typedef __matrix<__Use, __M, __N, __K, __T> __Matrix;
  __Matrix::template __load<__layout_number<__Layout>::__value>(__fragment.x, __from, __stride);
}

template <int __M, int __N, int __K, class __T>
__PTXKIT_WMMA void load_matrix_sync(fragment<accumulator, __M, __N, __K, __T> &__fragment, const __T *__from,
                                    unsigned __stride, layout_t __layout) {
  typedef __matrix<accumulator, __M, __N, __K, __T> __Matrix;
  if (__layout == mem_row_major) __Matrix::template __load<0>(__fragment.x, __from, __stride);
  else __Matrix::template __load<1>(__fragment.x, __from, __stride);
}

template <int __M, int __N, int __K, class __T>
__PTXKIT_WMMA void store_matrix_sync(__T *__to, const fragment<accumulator, __M, __N, __K, __T> &__fragment,
                                     unsigned __stride, layout_t __layout) {
  typedef __matrix<accumulator, __M, __N, __K, __T> __Matrix;
  if (__layout == mem_row_major) __Matrix::template __store<0>(__to, __fragment.x, __stride);
  else __Matrix::template __store<1>(__to, __fragment.x, __stride);
}

// PTX no longer saturates floating-point results itself.
__PTXKIT_WMMA float __finite(float __x, float __largest = __FLT_MAX__) {
  return __x != __x ? 0 : fminf(fmaxf(__x, -__largest), __largest);
}
__PTXKIT_WMMA double __finite(double __x) { return __x != __x ? 0 : fmin(fmax(__x, -__DBL_MAX__), __DBL_MAX__); }
__PTXKIT_WMMA __half __finite(__half __x) { return __float2half(__finite(__half2float(__x), 65504)); }

template <int __M, int __N, int __K, class __D, class __T, class __LayoutA, class __LayoutB, class __C>
__PTXKIT_WMMA void mma_sync(fragment<accumulator, __M, __N, __K, __D> &__d,
                            const fragment<matrix_a, __M, __N, __K, __T, __LayoutA> &__a,
                            const fragment<matrix_b, __M, __N, __K, __T, __LayoutB> &__b,
                            const fragment<accumulator, __M, __N, __K, __C> &__c, bool __saturate = false) {
  constexpr int __layouts = __layout_number<__LayoutA>::__value * 2 + __layout_number<__LayoutB>::__value;
  typedef __product<__M, __N, __K, __D, __T, __C> __Product;
  if constexpr (__is_same(__D, int)) {
    if (__saturate) return __Product::template __run<__layouts, 1>(__d.x, __a.x, __b.x, __c.x);
  }
  __Product::template __run<__layouts, 0>(__d.x, __a.x, __b.x, __c.x);
  if constexpr (!__is_same(__D, int)) {
    if (__saturate)
      for (__D &__element : __d.x) __element = wmma::__finite(__element);
  }
}

__PTXKIT_WMMA void bmma_sync(fragment<accumulator, 8, 8, 128, int> &__d,
                             const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &__a,
                             const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &__b,
                             const fragment<accumulator, 8, 8, 128, int> &__c,
                             experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
                             experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  const int *__a_bits = (const int *)__a.x, *__b_bits = (const int *)__b.x;
  if (__operation == experimental::bmmaBitOpXOR)
    return __bmma_m8n8k128_mma_xor_popc_b1(__d.x, __a_bits, __b_bits, __c.x, 1);
#if __CUDA_ARCH__ >= 800
  __bmma_m8n8k128_mma_and_popc_b1(__d.x, __a_bits, __b_bits, __c.x, 1);
#else
  __assertfail("bmmaBitOpAND needs sm_80", "mma.h", __LINE__, "bmma_sync", 1);
#endif
}

__PTXKIT_WMMA float __float_to_tf32(float __x) { return __int_as_float(__nvvm_f2tf32_rna(__x)); }

}  // namespace wmma
}  // namespace nvcuda

#undef __PTXKIT_WMMA
#endif

#endif
