// The declarations of nvFatbin, which wrappers of the CUDA API include whether or not a program uses it. ptxkit does not
// have the library, so a program that calls it fails to link.
#ifndef NVFATBIN_H
#define NVFATBIN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVFATBIN_SUCCESS, NVFATBIN_ERROR_INTERNAL, NVFATBIN_ERROR_ELF_ARCH_MISMATCH, NVFATBIN_ERROR_ELF_SIZE_MISMATCH,
  NVFATBIN_ERROR_MISSING_PTX_VERSION, NVFATBIN_ERROR_NULL_POINTER, NVFATBIN_ERROR_COMPRESSION_FAILED,
  NVFATBIN_ERROR_COMPRESSED_SIZE_EXCEEDED, NVFATBIN_ERROR_UNRECOGNIZED_OPTION, NVFATBIN_ERROR_INVALID_ARCH,
  NVFATBIN_ERROR_INVALID_NVVM, NVFATBIN_ERROR_EMPTY_INPUT, NVFATBIN_ERROR_MISSING_PTX_ARCH,
  NVFATBIN_ERROR_PTX_ARCH_MISMATCH, NVFATBIN_ERROR_MISSING_FATBIN, NVFATBIN_ERROR_INVALID_INDEX,
  NVFATBIN_ERROR_IDENTIFIER_REUSE, NVFATBIN_ERROR_INTERNAL_PTX_OPTION
} nvFatbinResult;

typedef struct _nvFatbinHandle *nvFatbinHandle;

const char *nvFatbinGetErrorString(nvFatbinResult result);
nvFatbinResult nvFatbinVersion(unsigned int *major, unsigned int *minor);
nvFatbinResult nvFatbinCreate(nvFatbinHandle *fatbin, const char **options, size_t count);
nvFatbinResult nvFatbinDestroy(nvFatbinHandle *fatbin);
nvFatbinResult nvFatbinAddPTX(nvFatbinHandle fatbin, const char *code, size_t size, const char *arch, const char *name,
                              const char *options);
nvFatbinResult nvFatbinAddCubin(nvFatbinHandle fatbin, const void *code, size_t size, const char *arch, const char *name);
nvFatbinResult nvFatbinAddLTOIR(nvFatbinHandle fatbin, const void *code, size_t size, const char *arch, const char *name,
                                const char *options);
nvFatbinResult nvFatbinAddIndex(nvFatbinHandle fatbin, const void *code, size_t size, const char *name);
nvFatbinResult nvFatbinAddReloc(nvFatbinHandle fatbin, const void *code, size_t size);
nvFatbinResult nvFatbinSize(nvFatbinHandle fatbin, size_t *size);
nvFatbinResult nvFatbinGet(nvFatbinHandle fatbin, void *buffer);

#ifdef __cplusplus
}
#endif

#endif
