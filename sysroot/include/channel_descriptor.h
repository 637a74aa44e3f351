// The channels of a C++ type. A type that cannot be a texel has none, which any call then refuses.
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __PTXKIT_TEXEL(type, count, kind)                                                    \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<type>() {                   \
    const int bits = 8 * sizeof(type) / count, last = count == 4 ? bits : 0;                 \
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, last, last, kind);              \
  }
#define __PTXKIT_TEXELS(scalar, vector, kind)                                                \
  __PTXKIT_TEXEL(scalar, 1, cudaChannelFormatKind##kind)                                     \
  __PTXKIT_TEXEL(vector##1, 1, cudaChannelFormatKind##kind)                                  \
  __PTXKIT_TEXEL(vector##2, 2, cudaChannelFormatKind##kind)                                  \
  __PTXKIT_TEXEL(vector##4, 4, cudaChannelFormatKind##kind)

__PTXKIT_TEXEL(char, 1, (char)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__PTXKIT_TEXELS(signed char, char, Signed)
__PTXKIT_TEXELS(unsigned char, uchar, Unsigned)
__PTXKIT_TEXELS(short, short, Signed)
__PTXKIT_TEXELS(unsigned short, ushort, Unsigned)
__PTXKIT_TEXELS(int, int, Signed)
__PTXKIT_TEXELS(unsigned int, uint, Unsigned)
__PTXKIT_TEXELS(float, float, Float)

#undef __PTXKIT_TEXELS
#undef __PTXKIT_TEXEL

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}
}
#endif

#endif
