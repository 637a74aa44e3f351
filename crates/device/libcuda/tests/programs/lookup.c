// cuGetProcAddress gives the form that a release had, and what the device lacks is an error and never a success.
#include "driver.h"

#undef cuGraphAddKernelNode
void cuGraphAddKernelNode(void), cuMemcpyHtoD_v2_ptds(void), cuStreamBeginCapture_v2_ptsz(void);
CUresult cuGetExportTable(const void **table, const CUuuid *id);

static void *find(const char *name, int version, int flags) {
  void *function;
  CUdriverProcAddressQueryResult outcome;
  OK(cuGetProcAddress(name, &function, version, flags, &outcome));
  CHECK(outcome == (function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
  return function;
}

int main(void) {
  const int per_thread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  void *function;
  CHECK(find("cuInit", 2000, per_thread) == cuInit && find("cuMemAlloc", 3020, 0) == cuMemAlloc_v2);
  CHECK(find("cuCtxCreate", 11030, 0) == cuCtxCreate_v2 && find("cuCtxCreate", 13000, 0) == cuCtxCreate_v4);
  CHECK(find("cuGraphAddKernelNode", 11080, 0) == cuGraphAddKernelNode);
  CHECK(find("cuGraphAddKernelNode", 12000, 0) == cuGraphAddKernelNode_v2);
  CHECK(find("cuMemcpyHtoD", 12000, per_thread) == cuMemcpyHtoD_v2_ptds);
  CHECK(find("cuStreamBeginCapture", 12000, per_thread) == cuStreamBeginCapture_v2_ptsz);
  CHECK(find("cuLaunchHostFunc", 13000, 0) == cuLaunchHostFunc);
  CHECK(!find("cuNothing", 12000, 0) && !find("cuserid", 12000, 0) && !find("cuMemAlloc_v2", 12000, 0));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuGetProcAddress("cuInit", &function, 99000, 0, NULL));
  CUdriverProcAddressQueryResult outcome;
  OK(cuGetProcAddress("cuCtxGetId", &function, 11080, 0, &outcome));
  CHECK(!function && outcome == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT && find("cuCtxGetId", 12000, 0));

  start();
  if (!is_cpu_device()) return 0;
  for (int round = 0; round < 2; round++) {
    GIVES(CUDA_ERROR_NOT_SUPPORTED, ((CUresult (*)(void))find("cuMulticastCreate", 12010, 0))());
    GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGetExportTable((const void **)&function, &(CUuuid){{0}}));
  }
  CUlaunchAttribute pairs = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {2, 1, 1}};
  CUlaunchConfig config = {2, 1, 1, 1, 1, 1, 0, NULL, &pairs, 1};
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuLaunchKernelEx(&config, kernel("narrow"), NULL, NULL));
}
