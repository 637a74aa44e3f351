// A kernel's output appears when the host waits for it, and not before.
#include "driver.h"

static void say_callback(void *unused) {
  (void)unused;
  puts("callback");
}

int main(void) {
  CUcontext context = start();
  CUfunction greet = kernel("greet"), write_word = kernel("store");
  volatile int *done;
  OK(cuMemAllocHost((void **)&done, sizeof *done));
  *done = 0;
  OK(launch(greet, NULL, NULL));
  OK(store(write_word, NULL, (CUdeviceptr)done, 1));
  while (!*done) continue;
  puts("host");
  OK(cuStreamSynchronize(NULL));
  OK(launch(greet, NULL, NULL));
  OK(cuLaunchHostFunc(NULL, say_callback, NULL));
  OK(launch(greet, NULL, NULL));
  OK(cuCtxDestroy(context));
  puts("end");
}
