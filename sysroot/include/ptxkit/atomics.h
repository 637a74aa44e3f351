// atomicAdd and its family, for the device and, with a suffix, for the block and the system.
#pragma once

// For the device's scope, built-ins let the optimiser see which memory is meant. The other scopes are written as PTX,
// because clang 19's built-ins for them compare unsigned values as signed.
#define __PTXKIT_SCOPED(name, T, instruction, letter)                                                                 \
  __PTXKIT_DEVICE T name(T *__address, T __value) {                                                                   \
    T __old;                                                                                                          \
    asm volatile(instruction " %0, [%1], %2;" : "=" letter(__old) : "l"(__address), letter(__value) : "memory");      \
    return __old;                                                                                                     \
  }
#define __PTXKIT_ATOMIC(name, T, builtin, Operand, operation, letter)                                                 \
  __PTXKIT_DEVICE T name(T *__address, T __value) {                                                                   \
    return __builtin_bit_cast(T, __nvvm_atom_##builtin((Operand *)__address, __builtin_bit_cast(Operand, __value)));  \
  }                                                                                                                   \
  __PTXKIT_SCOPED(name##_block, T, "atom.cta." operation, letter)                                                     \
  __PTXKIT_SCOPED(name##_system, T, "atom.sys." operation, letter)

#define __PTXKIT_BITWISE(name, operation, builtin)                                           \
  __PTXKIT_ATOMIC(name, int, builtin##_gen_i, int, operation ".b32", "r")                    \
  __PTXKIT_ATOMIC(name, unsigned, builtin##_gen_i, int, operation ".b32", "r")               \
  __PTXKIT_ATOMIC(name, long long, builtin##_gen_ll, long long, operation ".b64", "l")       \
  __PTXKIT_ATOMIC(name, unsigned long long, builtin##_gen_ll, long long, operation ".b64", "l")
#define __PTXKIT_ORDERED(name, operation, builtin)                                           \
  __PTXKIT_ATOMIC(name, int, builtin##_gen_i, int, operation ".s32", "r")                    \
  __PTXKIT_ATOMIC(name, unsigned, builtin##_gen_ui, unsigned, operation ".u32", "r")         \
  __PTXKIT_ATOMIC(name, long long, builtin##_gen_ll, long long, operation ".s64", "l")       \
  __PTXKIT_ATOMIC(name, unsigned long long, builtin##_gen_ull, unsigned long long, operation ".u64", "l")

__PTXKIT_ATOMIC(atomicAdd, int, add_gen_i, int, "add.s32", "r")
__PTXKIT_ATOMIC(atomicAdd, unsigned, add_gen_i, int, "add.u32", "r")
__PTXKIT_ATOMIC(atomicAdd, unsigned long long, add_gen_ll, long long, "add.u64", "l")
__PTXKIT_ATOMIC(atomicAdd, float, add_gen_f, float, "add.f32", "f")
// Programs for older boards define this one themselves, under the opposite condition.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__PTXKIT_ATOMIC(atomicAdd, double, add_gen_d, double, "add.f64", "d")
#endif
__PTXKIT_ATOMIC(atomicInc, unsigned, inc_gen_ui, unsigned, "inc.u32", "r")
__PTXKIT_ATOMIC(atomicDec, unsigned, dec_gen_ui, unsigned, "dec.u32", "r")
__PTXKIT_ATOMIC(atomicExch, float, xchg_gen_i, int, "exch.b32", "f")
__PTXKIT_BITWISE(atomicExch, "exch", xchg)
__PTXKIT_BITWISE(atomicAnd, "and", and)
__PTXKIT_BITWISE(atomicOr, "or", or)
__PTXKIT_BITWISE(atomicXor, "xor", xor)
__PTXKIT_ORDERED(atomicMin, "min", min)
__PTXKIT_ORDERED(atomicMax, "max", max)

// For global memory. Each element is added atomically, not the whole. They are templates so that a program's own take
// precedence.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define __PTXKIT_ADD_VECTORS(name, instruction)                                                         \
  template <class = void> __PTXKIT_DEVICE float2 name(float2 *__address, float2 __value) {              \
    float2 __old;                                                                                       \
    asm volatile(instruction ".v2.f32 {%0, %1}, [%2], {%3, %4};"                                        \
                 : "=f"(__old.x), "=f"(__old.y)                                                         \
                 : "l"(__address), "f"(__value.x), "f"(__value.y)                                       \
                 : "memory");                                                                           \
    return __old;                                                                                       \
  }                                                                                                     \
  template <class = void> __PTXKIT_DEVICE float4 name(float4 *__address, float4 __value) {              \
    float4 __old;                                                                                       \
    asm volatile(instruction ".v4.f32 {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"                        \
                 : "=f"(__old.x), "=f"(__old.y), "=f"(__old.z), "=f"(__old.w)                           \
                 : "l"(__address), "f"(__value.x), "f"(__value.y), "f"(__value.z), "f"(__value.w)       \
                 : "memory");                                                                           \
    return __old;                                                                                       \
  }
__PTXKIT_ADD_VECTORS(atomicAdd, "atom.add")
__PTXKIT_ADD_VECTORS(atomicAdd_block, "atom.cta.add")
__PTXKIT_ADD_VECTORS(atomicAdd_system, "atom.sys.add")
#undef __PTXKIT_ADD_VECTORS
#endif

#define __PTXKIT_SUBTRACT(scope, T) \
  __PTXKIT_DEVICE T atomicSub##scope(T *__address, T __value) { return atomicAdd##scope(__address, (T)(0u - __value)); }
__PTXKIT_SUBTRACT(, int)
__PTXKIT_SUBTRACT(, unsigned)
__PTXKIT_SUBTRACT(_block, int)
__PTXKIT_SUBTRACT(_block, unsigned)
__PTXKIT_SUBTRACT(_system, int)
__PTXKIT_SUBTRACT(_system, unsigned)

#define __PTXKIT_SWAP(name, T, instruction, letter)                                                 \
  __PTXKIT_DEVICE T name(T *__address, T __expected, T __value) {                                   \
    T __old;                                                                                        \
    asm volatile(instruction " %0, [%1], %2, %3;"                                                   \
                 : "=" letter(__old)                                                                \
                 : "l"(__address), letter(__expected), letter(__value)                              \
                 : "memory");                                                                       \
    return __old;                                                                                   \
  }
#define __PTXKIT_COMPARE_AND_SWAP(T, builtin, Operand, width, letter)                               \
  __PTXKIT_DEVICE T atomicCAS(T *__address, T __expected, T __value) {                              \
    return __nvvm_atom_##builtin((Operand *)__address, __expected, __value);                        \
  }                                                                                                 \
  __PTXKIT_SWAP(atomicCAS_block, T, "atom.cta.cas." width, letter)                                  \
  __PTXKIT_SWAP(atomicCAS_system, T, "atom.sys.cas." width, letter)
__PTXKIT_COMPARE_AND_SWAP(int, cas_gen_i, int, "b32", "r")
__PTXKIT_COMPARE_AND_SWAP(unsigned, cas_gen_i, int, "b32", "r")
__PTXKIT_COMPARE_AND_SWAP(unsigned long long, cas_gen_ll, long long, "b64", "l")
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__PTXKIT_SWAP(atomicCAS, unsigned short, "atom.cas.b16", "h")
__PTXKIT_SWAP(atomicCAS_block, unsigned short, "atom.cta.cas.b16", "h")
__PTXKIT_SWAP(atomicCAS_system, unsigned short, "atom.sys.cas.b16", "h")
#endif

#undef __PTXKIT_COMPARE_AND_SWAP
#undef __PTXKIT_SWAP
#undef __PTXKIT_SUBTRACT
#undef __PTXKIT_ORDERED
#undef __PTXKIT_BITWISE
#undef __PTXKIT_ATOMIC
#undef __PTXKIT_SCOPED
