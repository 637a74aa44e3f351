// Two devices: peer access is asked for once in each direction, and a peer copy takes its turn on both.
#include "registered.h"

static char store;

int main() {
  Binary binary(KERNELS);
  binary.kernel(&store, "store");
  int *words[2], can, device, seen[2];
  for (device = 1; device >= 0; device--) {
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&words[device], sizeof seen));
    OK(cudaDeviceCanAccessPeer(&can, device, 0));
    CHECK(can == device);
  }
  GIVES(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(0, 0));
  GIVES(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(2, 0));
  GIVES(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(1));
  OK(cudaDeviceEnablePeerAccess(1, 0));
  GIVES(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(1, 0));
  OK(launch(&store, words[1], 5));
  OK(cudaSetDevice(1));
  GIVES(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
  OK(cudaMemcpyPeer(words[0], 0, words[1], 1, sizeof(int)));

  cudaMemcpy3DPeerParms copy = {};
  copy.srcPtr = copy.dstPtr = make_cudaPitchedPtr(words[0], sizeof(int), sizeof(int), 2);
  copy.dstPos = make_cudaPos(0, 1, 0);
  copy.extent = make_cudaExtent(sizeof(int), 1, 1);
  OK(cudaMemcpy3DPeer(&copy));
  OK(cudaMemcpy(seen, words[0], sizeof seen, cudaMemcpyDefault));
  CHECK(seen[0] == 5 && seen[1] == 5);

  char id[16];
  cudaDeviceProp wanted = {};
  wanted.major = 7, wanted.minor = 5;
  OK(cudaDeviceGetPCIBusId(id, sizeof id, 1));
  OK(cudaDeviceGetByPCIBusId(&device, id));
  OK(cudaChooseDevice(&can, &wanted));
  CHECK(device == 1 && can == 0);

  for (int round = 0; round < 2; round++) GIVES(cudaErrorNotSupported, cudaDestroyExternalMemory(nullptr));
  GIVES(cudaErrorNotSupported, cudaGetLastError());
}
