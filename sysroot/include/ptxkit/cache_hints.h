// Loads and stores that say how caches are to keep the data, for any type that can be copied as bytes.
#pragma once

// Reads global memory through the read-only cache, in the widest pieces that the value's alignment allows.
#define __PTXKIT_READ_ONLY(Piece, builtin)                                                      \
  {                                                                                             \
    Piece __piece = __nvvm_ldg_##builtin((const Piece *)((const char *)__address + __at));      \
    __builtin_memcpy(__bytes + __at, &__piece, __width);                                        \
  }
template <class __T> __PTXKIT_DEVICE __T __ldg(const __T *__address) {
  typedef unsigned __words __attribute__((ext_vector_type(4)));
  constexpr unsigned __width = alignof(__T) < 16 ? alignof(__T) : 16;
  char __bytes[sizeof(__T)];
  for (unsigned __at = 0; __at < sizeof(__T); __at += __width) {
    if constexpr (__is_same(__T, float)) __PTXKIT_READ_ONLY(float, f)
    else if constexpr (__is_same(__T, double)) __PTXKIT_READ_ONLY(double, d)
    else if constexpr (__width == 1) __PTXKIT_READ_ONLY(unsigned char, uc)
    else if constexpr (__width == 2) __PTXKIT_READ_ONLY(unsigned short, us)
    else if constexpr (__width == 4) __PTXKIT_READ_ONLY(unsigned, ui)
    else if constexpr (__width == 8) __PTXKIT_READ_ONLY(unsigned long long, ull)
    else __PTXKIT_READ_ONLY(__words, ui4)
  }
  return __builtin_bit_cast(__T, __bytes);
}
#undef __PTXKIT_READ_ONLY

// A value moves in the widest pieces that its alignment allows. PTX lets a register be wider than the piece.
#define __PTXKIT_EACH_PIECE(move, instruction)                        \
  constexpr unsigned __width = alignof(__T) < 16 ? alignof(__T) : 16; \
  for (unsigned __at = 0; __at < sizeof(__T); __at += __width) {      \
    unsigned long long __piece[2] = {};                               \
    if constexpr (__width == 1) move(instruction ".u8", "%0")         \
    else if constexpr (__width == 2) move(instruction ".u16", "%0")   \
    else if constexpr (__width == 4) move(instruction ".u32", "%0")   \
    else if constexpr (__width == 8) move(instruction ".u64", "%0")   \
    else move(instruction ".v2.u64", "{%0, %1}")                      \
  }
#define __PTXKIT_READ(instruction, registers)           \
  {                                                     \
    asm volatile(instruction " " registers ", [%2];"    \
                 : "=l"(__piece[0]), "=l"(__piece[1])   \
                 : "l"((const char *)__address + __at)  \
                 : "memory");                           \
    __builtin_memcpy(__bytes + __at, __piece, __width); \
  }
#define __PTXKIT_WRITE(instruction, registers)                          \
  {                                                                     \
    __builtin_memcpy(__piece, (const char *)&__value + __at, __width);  \
    asm volatile(instruction " [%2], " registers ";" ::"l"(__piece[0]), \
                 "l"(__piece[1]), "l"((char *)__address + __at)         \
                 : "memory");                                           \
  }

#define __PTXKIT_LOAD(hint)                                                   \
  template <class __T> __PTXKIT_DEVICE __T __ld##hint(const __T *__address) { \
    char __bytes[sizeof(__T)];                                                \
    __PTXKIT_EACH_PIECE(__PTXKIT_READ, "ld." #hint)                           \
    return __builtin_bit_cast(__T, __bytes);                                  \
  }
__PTXKIT_LOAD(ca)
__PTXKIT_LOAD(cg)
__PTXKIT_LOAD(cs)
__PTXKIT_LOAD(lu)
__PTXKIT_LOAD(cv)

// Only the address decides the type, so the value converts as it would in an assignment.
template <class __T> struct __ptxkit_stored { typedef __T __type; };
#define __PTXKIT_STORE(hint)                                                                       \
  template <class __T>                                                                             \
  __PTXKIT_DEVICE void __st##hint(__T *__address, typename __ptxkit_stored<__T>::__type __value) { \
    __PTXKIT_EACH_PIECE(__PTXKIT_WRITE, "st." #hint)                                               \
  }
__PTXKIT_STORE(wb)
__PTXKIT_STORE(cg)
__PTXKIT_STORE(cs)
__PTXKIT_STORE(wt)

#undef __PTXKIT_STORE
#undef __PTXKIT_LOAD
#undef __PTXKIT_WRITE
#undef __PTXKIT_READ
#undef __PTXKIT_EACH_PIECE
