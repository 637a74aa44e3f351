// NVTX's marks and ranges. They do nothing unless a profiler is attached, and none attaches to these. If NVTX itself is
// installed, it is used instead.
#if __has_include_next(<nvtx3/nvToolsExt.h>)
#include_next <nvtx3/nvToolsExt.h>
#elif !defined(NVTX_VERSION)
#define NVTX_VERSION 3

#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

typedef uint64_t nvtxRangeId_t;
typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  struct { const char *ascii; } message;
  int32_t messageType;
} nvtxEventAttributes_t;

#define __PTXKIT_ANNOTATIONS(suffix, What)                                                                     \
  static __inline__ void nvtxMark##suffix(What __what) { (void)__what; }                                       \
  static __inline__ int nvtxRangePush##suffix(What __what) { return (void)__what, NVTX_NO_PUSH_POP_TRACKING; } \
  static __inline__ nvtxRangeId_t nvtxRangeStart##suffix(What __what) { return (void)__what, 0; }
__PTXKIT_ANNOTATIONS(, const char *)
__PTXKIT_ANNOTATIONS(A, const char *)
__PTXKIT_ANNOTATIONS(Ex, const nvtxEventAttributes_t *)
#undef __PTXKIT_ANNOTATIONS

static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t __range) { (void)__range; }
static __inline__ void nvtxNameOsThreadA(uint32_t __id, const char *__name) { (void)__id, (void)__name; }
static __inline__ void nvtxNameCategoryA(uint32_t __category, const char *__name) { (void)__category, (void)__name; }

#endif
