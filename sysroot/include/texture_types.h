// The types of texture objects.
#ifndef __TEXTURE_TYPES_H__
#define __TEXTURE_TYPES_H__

typedef unsigned long long cudaTextureObject_t;

#endif
