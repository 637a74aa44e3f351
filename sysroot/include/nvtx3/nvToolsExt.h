// NVTX's marks, ranges, domains and names. They do nothing unless a profiler is attached, and none attaches to these.
// Each header of this folder gives way to NVTX's own, if that is installed.
#if __has_include_next(<nvtx3/nvToolsExt.h>)
#include_next <nvtx3/nvToolsExt.h>
#elif !defined(NVTX_VERSION)
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#include "../ptxkit/nvtx.h"

#define NVTX_API
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_ERR_INIT_LOAD_PROPERTY 2
#define NVTX_ERR_INIT_ACCESS_LIBRARY 3
#define NVTX_ERR_INIT_LOAD_LIBRARY 4
#define NVTX_ERR_INIT_MISSING_LIBRARY_ENTRY_POINT 5
#define NVTX_ERR_INIT_FAILED_LIBRARY_ENTRY_POINT 6
#define NVTX_ERR_NO_INJECTION_LIBRARY_AVAILABLE 7
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))
#define NVTX_RESOURCE_MAKE_TYPE(family, index) (NVTX_RESOURCE_CLASS_##family << 16 | (index))
#define NVTX_RESOURCE_CLASS_GENERIC 1

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE, NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64, NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32, NVTX_PAYLOAD_TYPE_INT32, NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN = 0,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 2),
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 3),
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 4),
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t { const void *pValue; uint64_t ullValue; } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

__PTXKIT_NVTX_1(void, nvtxInitialize, , const void *)

__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_1, nvtxMark, void, )
__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_1, nvtxRangeStart, nvtxRangeId_t, 0)
__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_1, nvtxRangePush, int, NVTX_NO_PUSH_POP_TRACKING)
__PTXKIT_NVTX_1(void, nvtxMarkEx, , const nvtxEventAttributes_t *)
__PTXKIT_NVTX_1(nvtxRangeId_t, nvtxRangeStartEx, 0, const nvtxEventAttributes_t *)
__PTXKIT_NVTX_1(int, nvtxRangePushEx, NVTX_NO_PUSH_POP_TRACKING, const nvtxEventAttributes_t *)
__PTXKIT_NVTX_1(void, nvtxRangeEnd, , nvtxRangeId_t)
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
__PTXKIT_NVTX_NAMES(nvtxNameCategory, uint32_t)
__PTXKIT_NVTX_NAMES(nvtxNameOsThread, uint32_t)

__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_1, nvtxDomainCreate, nvtxDomainHandle_t, NULL)
__PTXKIT_NVTX_1(void, nvtxDomainDestroy, , nvtxDomainHandle_t)
__PTXKIT_NVTX_2(void, nvtxDomainMarkEx, , nvtxDomainHandle_t, const nvtxEventAttributes_t *)
__PTXKIT_NVTX_2(nvtxRangeId_t, nvtxDomainRangeStartEx, 0, nvtxDomainHandle_t, const nvtxEventAttributes_t *)
__PTXKIT_NVTX_2(void, nvtxDomainRangeEnd, , nvtxDomainHandle_t, nvtxRangeId_t)
__PTXKIT_NVTX_2(int, nvtxDomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t,
                const nvtxEventAttributes_t *)
__PTXKIT_NVTX_1(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t)
__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_2, nvtxDomainRegisterString, nvtxStringHandle_t, NULL, nvtxDomainHandle_t)
__PTXKIT_NVTX_PAIR(__PTXKIT_NVTX_3, nvtxDomainNameCategory, void, , nvtxDomainHandle_t, uint32_t)
__PTXKIT_NVTX_2(nvtxResourceHandle_t, nvtxDomainResourceCreate, NULL, nvtxDomainHandle_t, nvtxResourceAttributes_t *)
__PTXKIT_NVTX_1(void, nvtxDomainResourceDestroy, , nvtxResourceHandle_t)

#ifdef UNICODE
#define nvtxMark nvtxMarkW
#define nvtxRangeStart nvtxRangeStartW
#define nvtxRangePush nvtxRangePushW
#define nvtxNameCategory nvtxNameCategoryW
#define nvtxNameOsThread nvtxNameOsThreadW
#define nvtxDomainCreate nvtxDomainCreateW
#define nvtxDomainRegisterString nvtxDomainRegisterStringW
#define nvtxDomainNameCategory nvtxDomainNameCategoryW
#else
#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#endif

#endif
