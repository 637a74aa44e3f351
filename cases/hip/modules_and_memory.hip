// HIP's calls that are the driver's need no -lcuda and no set-up, and take HIP's types.
#include <hip/hip_runtime.h>
#include <string>
#include <thread>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define OK(call) CHECK((call) == hipSuccess)

const char *const MODULE = R"(
.version 7.0
.target sm_50
.address_size 64
.visible .global .align 4 .u32 step = 5;
.visible .entry add(.param .u64 cell) {
  .reg .u64 %address;
  .reg .u32 %value;
  ld.param.u64 %address, [cell];
  ld.global.u32 %value, [step];
  red.add.u32 [%address], %value;
  ret;
})";

void modules() {
  hipModule_t module;
  hipFunction_t add, absent;
  hipDeviceptr_t step;
  size_t size;
  int *cell, seen, two = 2, blocks, threads;
  OK(hipModuleLoadData(&module, MODULE));
  OK(hipModuleGetFunction(&add, module, "add"));
  CHECK(hipModuleGetFunction(&absent, module, "absent") == hipErrorNotFound);
  OK(hipMalloc(&cell, sizeof *cell));
  OK(hipMemsetD32(cell, 100, 1));
  void *arguments[] = {&cell};
  OK(hipModuleLaunchKernel(add, 2, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  OK(hipModuleGetGlobal(&step, &size, module, "step"));
  OK(hipMemcpyHtoD(step, &two, size));
  size = sizeof cell;
  void *packed[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &cell, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  OK(hipModuleLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, packed));
  // A new thread has no context until it needs one.
  std::thread([&] { OK(hipMemcpyDtoH(&seen, cell, sizeof seen)); }).join();
  CHECK(seen == 100 + 6 * 5 + 2);
  OK(hipModuleOccupancyMaxPotentialBlockSize(&blocks, &threads, add, 0, 96));
  CHECK(blocks > 0 && threads > 0 && threads <= 96);
  OK(hipFree(cell));
  OK(hipModuleUnload(module));
}

void memory() {
  hipMemAllocationProp kind = {};
  kind.type = hipMemAllocationTypePinned;
  kind.location = {hipMemLocationTypeDevice, 0};
  hipMemAccessDesc access = {kind.location, hipMemAccessFlagsProtReadWrite};
  hipMemGenericAllocationHandle_t handle;
  size_t size;
  void *mapped;
  OK(hipMemGetAllocationGranularity(&size, &kind, hipMemAllocationGranularityMinimum));
  OK(hipMemAddressReserve(&mapped, size, 0, nullptr, 0));
  OK(hipMemCreate(&handle, size, &kind, 0));
  OK(hipMemMap(mapped, size, 0, handle, 0));
  OK(hipMemSetAccess(mapped, size, &access, 1));

  char *pinned;
  OK(hipHostMalloc(&pinned, 8, hipHostMallocPortable | hipHostMallocNonCoherent));
  OK(hipMemcpyWithStream(mapped, "abcdefgh", 8, hipMemcpyHostToDevice, 0));
  hip_Memcpy2D corner = {};
  corner.srcMemoryType = hipMemoryTypeUnified, corner.srcDevice = mapped, corner.srcPitch = 4, corner.srcXInBytes = 2;
  corner.dstMemoryType = hipMemoryTypeHost, corner.dstHost = pinned, corner.dstPitch = 2;
  corner.WidthInBytes = corner.Height = 2;
  OK(hipMemcpyParam2D(&corner));
  CHECK(std::string(pinned, 4) == "cdgh");

  hipPointerAttribute_t about;
  OK(hipPointerGetAttributes(&about, pinned));
  CHECK(about.type == hipMemoryTypeHost && !about.isManaged && about.allocationFlags & hipHostMallocPortable);
  OK(hipHostFree(pinned));
  OK(hipMemUnmap(mapped, size));
  OK(hipMemRelease(handle));
  OK(hipMemAddressFree(mapped, size));
}

int main() {
  modules();
  memory();
  hipDeviceProp_t about;
  int rate, has_virtual_memory;
  OK(hipGetDeviceProperties(&about, 0));
  CHECK(about.gcnArchName == "sm_" + std::to_string(about.major * 10 + about.minor) && about.arch.hasWarpShuffle);
  CHECK(about.maxSharedMemoryPerMultiProcessor >= about.sharedMemPerBlock && about.warpSize == 32);
  OK(hipDeviceGetAttribute(&rate, hipDeviceAttributeWallClockRate, 0));
  OK(hipDeviceGetAttribute(&has_virtual_memory, hipDeviceAttributeVirtualMemoryManagementSupported, 0));
  CHECK(rate == 1000000 && has_virtual_memory);

  void *too_much;
  CHECK(hipMalloc(&too_much, size_t(1) << 60) == hipErrorOutOfMemory);
  CHECK(hipGetErrorName(hipGetLastError()) == std::string("hipErrorOutOfMemory"));
  CHECK(hipGetErrorName(hipErrorInvalidValue) == std::string("hipErrorInvalidValue"));
  puts("ok");
}
