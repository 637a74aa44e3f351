// The shapes and types that wmma has, each with its size in a thread and clang's built-ins for its instructions.
#pragma once

namespace nvcuda {
namespace wmma {

template <class __Layout> struct __layout_number;
template <> struct __layout_number<row_major> { static constexpr int __value = 0; };
template <> struct __layout_number<col_major> { static constexpr int __value = 1; };

// How a fragment holds elements of a type, and what a matrix of them is in memory.
template <class __Storage, int __Bits = 8 * sizeof(__Storage), class __Memory = __Storage> struct __encoded_as {
  typedef __Storage __storage;
  typedef __Memory __memory;
  static constexpr int __bits = __Bits;
};
template <class __T> struct __encoding : __encoded_as<__T> {};
template <> struct __encoding<precision::tf32> : __encoded_as<float> {};
template <> struct __encoding<experimental::precision::s4> : __encoded_as<int, 4, void> {};
template <> struct __encoding<experimental::precision::u4> : __encoded_as<unsigned, 4, void> {};
template <> struct __encoding<experimental::precision::b1> : __encoded_as<unsigned, 1, void> {};

template <class __T, int __Count> struct __elements {
  typedef __T element_type;
  typedef typename __encoding<__T>::__storage storage_element_type;
  static constexpr int num_elements = __Count;
  static constexpr int num_storage_elements = __Count * __encoding<__T>::__bits / 8 / sizeof(storage_element_type);
  alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];
};

template <class __Use, int __M, int __N, int __K, class __T> struct __matrix {
  static_assert(__M < 0, "wmma has no fragment of this shape and type");
};
template <int __M, int __N, int __K, class __D, class __T, class __C> struct __product {
  static_assert(__M < 0, "wmma cannot multiply fragments of these types");
};

// The built-ins see a fragment as registers. Copies keep that apart from the type that the program sees it as.
template <class __Register, class __T, int __Count> struct __registers {
  __Register __at[sizeof(__T) * __Count / sizeof(__Register)];
};
template <class __Register, class __T, int __Count>
__PTXKIT_WMMA __registers<__Register, __T, __Count> __registers_of(const __T (&__x)[__Count]) {
  __registers<__Register, __T, __Count> __copy;
  __builtin_memcpy(&__copy, __x, sizeof __copy);
  return __copy;
}
#define __PTXKIT_INTO(array, Register, builtin, ...)  \
  Register __result[sizeof array / sizeof(Register)]; \
  builtin(__result, __VA_ARGS__);                     \
  __builtin_memcpy((void *)array, __result, sizeof array);

#define __PTXKIT_LOAD(count, Register, load)                                          \
  static constexpr int __count = count;                                               \
  template <int __Layout, class __X>                                                  \
  static __PTXKIT_WMMA void __load(__X &__x, const void *__from, unsigned __stride) { \
    __PTXKIT_INTO(__x, Register, load, (const Register *)__from, __stride, __Layout)  \
  }
#define __PTXKIT_FACTORS(M, N, K, T, Register, count_a, count_b, stem, suffix)                                 \
  template <> struct __matrix<matrix_a, M, N, K, T> { __PTXKIT_LOAD(count_a, Register, stem##_ld_a##suffix) }; \
  template <> struct __matrix<matrix_b, M, N, K, T> { __PTXKIT_LOAD(count_b, Register, stem##_ld_b##suffix) };
#define __PTXKIT_ACCUMULATOR(M, N, K, T, Register, count, load, store)                                             \
  template <> struct __matrix<accumulator, M, N, K, T> {                                                           \
    __PTXKIT_LOAD(count, Register, load)                                                                           \
    template <int __Layout> static __PTXKIT_WMMA void __store(T *__to, const T (&__x)[count], unsigned __stride) { \
      auto __copy = __registers_of<Register>(__x);                                                                 \
      store((Register *)__to, __copy.__at, __stride, __Layout);                                                    \
    }                                                                                                              \
  };
#define __PTXKIT_PRODUCT(M, N, K, D, RegisterD, T, RegisterT, C, RegisterC, builtin)                                 \
  template <> struct __product<M, N, K, D, T, C> {                                                                   \
    template <int __Layouts, int __Saturate, class __XD, class __XA, class __XB, class __XC>                         \
    static __PTXKIT_WMMA void __run(__XD &__d, const __XA &__a, const __XB &__b, const __XC &__c) {                  \
      __PTXKIT_INTO(__d, RegisterD, builtin, __registers_of<RegisterT>(__a).__at,                                    \
                    __registers_of<RegisterT>(__b).__at, __registers_of<RegisterC>(__c).__at, __Layouts, __Saturate) \
    }                                                                                                                \
  };
// For products whose two accumulators are alike and are their own registers.
#define __PTXKIT_OPERANDS(M, N, K, T, Register, count_a, count_b, Sum, stem, suffix, product) \
  __PTXKIT_FACTORS(M, N, K, T, Register, count_a, count_b, stem, suffix)                      \
  __PTXKIT_PRODUCT(M, N, K, Sum, Sum, T, Register, Sum, Sum, stem##_mma##product)

#define __PTXKIT_MAIN_SHAPE(M, N, shape)                                                                \
  __PTXKIT_ACCUMULATOR(M, N, 16, __half, int, 8, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)  \
  __PTXKIT_ACCUMULATOR(M, N, 16, float, float, 8, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32) \
  __PTXKIT_ACCUMULATOR(M, N, 16, int, int, 8, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)         \
  __PTXKIT_OPERANDS(M, N, 16, __half, int, 16, 16, float, __hmma_##shape, , _f32f32)                    \
  __PTXKIT_PRODUCT(M, N, 16, float, float, __half, int, __half, int, __hmma_##shape##_mma_f32f16)       \
  __PTXKIT_PRODUCT(M, N, 16, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32)       \
  __PTXKIT_PRODUCT(M, N, 16, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16)        \
  __PTXKIT_OPERANDS(M, N, 16, __nv_bfloat16, int, M / 2, N / 2, float, __mma_bf16_##shape, , _f32)      \
  __PTXKIT_OPERANDS(M, N, 16, signed char, int, M / 2, N / 2, int, __imma_##shape, _s8, _s8)            \
  __PTXKIT_OPERANDS(M, N, 16, unsigned char, int, M / 2, N / 2, int, __imma_##shape, _u8, _u8)
__PTXKIT_MAIN_SHAPE(16, 16, m16n16k16)
__PTXKIT_MAIN_SHAPE(32, 8, m32n8k16)
__PTXKIT_MAIN_SHAPE(8, 32, m8n32k16)

__PTXKIT_ACCUMULATOR(16, 16, 8, float, float, 8, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__PTXKIT_OPERANDS(16, 16, 8, precision::tf32, int, 4, 4, float, __mma_tf32_m16n16k8, , _f32)

__PTXKIT_ACCUMULATOR(8, 8, 4, double, double, 2, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__PTXKIT_OPERANDS(8, 8, 4, double, double, 1, 1, double, __dmma_m8n8k4, , _f64)

__PTXKIT_ACCUMULATOR(8, 8, 32, int, int, 2, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__PTXKIT_OPERANDS(8, 8, 32, experimental::precision::s4, int, 8, 8, int, __imma_m8n8k32, _s4, _s4)
__PTXKIT_OPERANDS(8, 8, 32, experimental::precision::u4, int, 8, 8, int, __imma_m8n8k32, _u4, _u4)

__PTXKIT_ACCUMULATOR(8, 8, 128, int, int, 2, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__PTXKIT_FACTORS(8, 8, 128, experimental::precision::b1, int, 32, 32, __bmma_m8n8k128, _b1)

#undef __PTXKIT_MAIN_SHAPE
#undef __PTXKIT_OPERANDS
#undef __PTXKIT_PRODUCT
#undef __PTXKIT_ACCUMULATOR
#undef __PTXKIT_FACTORS
#undef __PTXKIT_LOAD
#undef __PTXKIT_INTO

}  // namespace wmma
}  // namespace nvcuda
