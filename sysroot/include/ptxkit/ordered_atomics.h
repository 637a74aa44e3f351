// The __nv_atomic functions, which take a memory order and a scope. Each is a relaxed access between fences.
#pragma once

enum {
  __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST,
};
enum {
  __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM,
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#define __PTXKIT_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
// Calls the form of a function for `__scope`. A thread's is taken as its block's, and a cluster's as the device's.
#define __PTXKIT_IN_SCOPE(name, ...)                                   \
  (__scope <= __NV_THREAD_SCOPE_BLOCK    ? name##_block(__VA_ARGS__) \
   : __scope <= __NV_THREAD_SCOPE_DEVICE ? name(__VA_ARGS__)         \
                                         : name##_system(__VA_ARGS__))

__PTXKIT_DEVICE void __nv_atomic_thread_fence(__PTXKIT_ORDER) {
  if (__order != __NV_ATOMIC_RELAXED) __PTXKIT_IN_SCOPE(__threadfence);
}

namespace __ptxkit {

// Has the fences that an order needs before and after an access.
struct __ordering {
  int __order, __scope;
  __device__ __forceinline__ __ordering(int __o, int __s) : __order(__o), __scope(__s) {
    if (__order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);
  }
  __device__ __forceinline__ ~__ordering() {
    if (__order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);
  }
};

template <size_t __Size> struct __word { static_assert(__Size <= 8, "ptxkit has no atomics on 16 bytes"); };
template <> struct __word<1> { typedef unsigned char __type; };
template <> struct __word<2> { typedef unsigned short __type; };
template <> struct __word<4> { typedef unsigned __type; };
template <> struct __word<8> { typedef unsigned long long __type; };
template <class __T> using __bits_of = typename __word<sizeof(__T)>::__type;

// The type of a value that goes with an address. It takes no part in deduction.
template <class __T> struct __plain { typedef __T __type; };
template <class __T> struct __plain<const __T> : __plain<__T> {};
template <class __T> struct __plain<volatile __T> : __plain<__T> {};
template <class __T> struct __plain<const volatile __T> : __plain<__T> {};
template <class __T> using __value_of = typename __plain<__T>::__type;

}  // namespace __ptxkit

#define __PTXKIT_VALUE __ptxkit::__value_of<__T>
#define __PTXKIT_BITS __ptxkit::__bits_of<__T>
#define __PTXKIT_UPDATE(name, function, sign)                                                                       \
  template <class __T>                                                                                              \
  __PTXKIT_DEVICE __PTXKIT_VALUE __nv_atomic_fetch_##name(__T *__address, __PTXKIT_VALUE __value, __PTXKIT_ORDER) { \
    __ptxkit::__ordering __fences(__order, __scope);                                                                \
    return __PTXKIT_IN_SCOPE(function, (__PTXKIT_VALUE *)__address, sign __value);                                  \
  }                                                                                                                 \
  template <class __T>                                                                                              \
  __PTXKIT_DEVICE void __nv_atomic_##name(__T *__address, __PTXKIT_VALUE __value, __PTXKIT_ORDER) {                 \
    __nv_atomic_fetch_##name(__address, __value, __order, __scope);                                                 \
  }
__PTXKIT_UPDATE(add, atomicAdd, )
__PTXKIT_UPDATE(sub, atomicAdd, -)
__PTXKIT_UPDATE(and, atomicAnd, )
__PTXKIT_UPDATE(or, atomicOr, )
__PTXKIT_UPDATE(xor, atomicXor, )
__PTXKIT_UPDATE(min, atomicMin, )
__PTXKIT_UPDATE(max, atomicMax, )
#undef __PTXKIT_UPDATE

template <class __T> __PTXKIT_DEVICE __PTXKIT_VALUE __nv_atomic_load_n(__T *__address, __PTXKIT_ORDER) {
  __ptxkit::__ordering __fences(__order, __scope);
  __PTXKIT_BITS __bits = *(const volatile __PTXKIT_BITS *)__address;
  return __builtin_bit_cast(__PTXKIT_VALUE, __bits);
}
template <class __T> __PTXKIT_DEVICE void __nv_atomic_store_n(__T *__address, __PTXKIT_VALUE __value, __PTXKIT_ORDER) {
  __ptxkit::__ordering __fences(__order, __scope);
  *(volatile __PTXKIT_BITS *)__address = __builtin_bit_cast(__PTXKIT_BITS, __value);
}
template <class __T>
__PTXKIT_DEVICE __PTXKIT_VALUE __nv_atomic_exchange_n(__T *__address, __PTXKIT_VALUE __value, __PTXKIT_ORDER) {
  __ptxkit::__ordering __fences(__order, __scope);
  __PTXKIT_BITS __bits = __builtin_bit_cast(__PTXKIT_BITS, __value);
  return __builtin_bit_cast(__PTXKIT_VALUE, __PTXKIT_IN_SCOPE(atomicExch, (__PTXKIT_BITS *)__address, __bits));
}
template <class __T>
__PTXKIT_DEVICE bool __nv_atomic_compare_exchange_n(__T *__address, __PTXKIT_VALUE *__expected, __PTXKIT_VALUE __value,
                                                    bool, int __success, __PTXKIT_ORDER) {
  // `__order` is that of a failure.
  __ptxkit::__ordering __fences(__order == __NV_ATOMIC_RELAXED || __order == __success ? __success
                                                                                       : __NV_ATOMIC_SEQ_CST, __scope);
  __PTXKIT_BITS __wanted = __builtin_bit_cast(__PTXKIT_BITS, *__expected);
  __PTXKIT_BITS __bits = __builtin_bit_cast(__PTXKIT_BITS, __value);
  __PTXKIT_BITS __old = __PTXKIT_IN_SCOPE(atomicCAS, (__PTXKIT_BITS *)__address, __wanted, __bits);
  if (__old != __wanted) *__expected = __builtin_bit_cast(__PTXKIT_VALUE, __old);
  return __old == __wanted;
}

template <class __T> __PTXKIT_DEVICE void __nv_atomic_load(__T *__address, __PTXKIT_VALUE *__old, __PTXKIT_ORDER) {
  *__old = __nv_atomic_load_n(__address, __order, __scope);
}
template <class __T>
__PTXKIT_DEVICE void __nv_atomic_store(__T *__address, const __PTXKIT_VALUE *__value, __PTXKIT_ORDER) {
  __nv_atomic_store_n(__address, *__value, __order, __scope);
}
template <class __T>
__PTXKIT_DEVICE void __nv_atomic_exchange(__T *__address, const __PTXKIT_VALUE *__value, __PTXKIT_VALUE *__old,
                                          __PTXKIT_ORDER) {
  *__old = __nv_atomic_exchange_n(__address, *__value, __order, __scope);
}
template <class __T>
__PTXKIT_DEVICE bool __nv_atomic_compare_exchange(__T *__address, __PTXKIT_VALUE *__expected,
                                                  const __PTXKIT_VALUE *__value, bool __weak, int __success,
                                                  __PTXKIT_ORDER) {
  return __nv_atomic_compare_exchange_n(__address, __expected, *__value, __weak, __success, __order, __scope);
}

#undef __PTXKIT_BITS
#undef __PTXKIT_VALUE
#undef __PTXKIT_IN_SCOPE
#undef __PTXKIT_ORDER
#endif
