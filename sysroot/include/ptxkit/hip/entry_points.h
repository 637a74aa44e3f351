// How HIP's calls reach the driver. A part of hip_runtime_api.h.
//
// They ask the runtime for each function, so a program needs no -lcuda, and gets the driver that the runtime chose. The
// driver's error codes are the runtime's.

#ifdef __cplusplus
#define __PTXKIT_HIP_DEFAULT(value) = value
#else
#define __PTXKIT_HIP_DEFAULT(value)
#endif

// Looks the driver's function `name` up, unless `*function` has it from an earlier call.
static __inline__ hipError_t __ptxkit_hip_look_up(const char *name, void **function) {
  void *found = __atomic_load_n(function, __ATOMIC_ACQUIRE);
  int devices;
  hipError_t error = hipSuccess;
  if (found) return error;
  // This starts the driver.
  if ((error = cudaGetDeviceCount(&devices))) return error;
  if ((error = cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableDefault, NULL))) return error;
  __atomic_store_n(function, found, __ATOMIC_RELEASE);
  return found ? hipSuccess : hipErrorNotSupported;
}

// Unlike the driver's, HIP's calls work in a thread that has no context yet.
static __inline__ hipError_t __ptxkit_hip_make_current(void) {
  static void *get_current;
  CUcontext context;
  hipError_t error = __ptxkit_hip_look_up("cuCtxGetCurrent", &get_current);
  if (error || (error = ((hipError_t(*)(CUcontext *))get_current)(&context))) return error;
  return context ? hipSuccess : cudaFree(NULL);
}

// The body of the function `self`, which passes its arguments on to the driver's function `name`.
#define __PTXKIT_HIP_CALL(self, name, needs_context, ...)               \
  static void *__function;                                              \
  hipError_t __error = __ptxkit_hip_look_up(name, &__function);         \
  if (!__error && needs_context) __error = __ptxkit_hip_make_current(); \
  return __error ? __error : ((__typeof__(&self))__function)(__VA_ARGS__);
