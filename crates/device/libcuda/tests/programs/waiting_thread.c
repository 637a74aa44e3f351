// A thread that waits for short work may run it itself. Nothing else about that work may change.
#define _GNU_SOURCE
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "driver.h"

// add_once_open(flag, numbers): waits until *flag is not zero, then sets numbers[2] = numbers[0] + numbers[1].
static const char SOURCE[] = PTX_HEADER
    ".visible .entry add_once_open(.param .u64 flag, .param .u64 numbers) {\n"
    "  .reg .b32 %a; .reg .f32 %x, %y; .reg .b64 %p; .reg .pred %again;\n"
    "  ld.param.u64 %p, [flag];\n"
    "loop: ld.volatile.u32 %a, [%p]; setp.eq.u32 %again, %a, 0; @%again bra loop;\n"
    "  ld.param.u64 %p, [numbers]; ld.f32 %x, [%p]; ld.f32 %y, [%p+4];\n"
    "  add.rn.f32 %x, %x, %y; st.f32 [%p+8], %x; ret;\n"
    "}\n";

static CUcontext context;
static CUfunction add_once_open, store_kernel;
static volatile int *flag;
static volatile float *numbers;
static volatile CUresult call_in_handler;

// The signal may have interrupted the kernel itself, and a call would then be refused.
static void open_flag(int signal) {
  (void)signal;
  CUcontext current;
  call_in_handler = cuCtxGetCurrent(&current);
  *flag = 1;
}

static void launch_add(volatile float *where) {
  void *arguments[] = {&flag, &where};
  OK(launch(add_once_open, NULL, arguments));
}

// After these, the kernel is expected to be short and no thread is woken for it.
static void settle_in(void) {
  *flag = 1;
  for (int i = 0; i < 20; i++) {
    launch_add(numbers);
    OK(cuCtxSynchronize());
  }
}

// Holds the kernel up until a signal comes, and tells whether that found this thread running it.
static int add_and_tell_if_run_here(void) {
  settle_in();
  *flag = 0;
  numbers[2] = 0;
  // A stream thread that is still awake could beat an unoptimised driver to the kernel.
  usleep(200);
  CHECK(!setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL));
  launch_add(numbers);
  OK(cuCtxSynchronize());
  CHECK(*flag == 1);
  return call_in_handler == CUDA_ERROR_NOT_PERMITTED;
}

// A stream thread may get there first, but not every time.
static void add_here(void) {
  for (int tries = 0; !add_and_tell_if_run_here(); tries++) CHECK(tries < 5000);
}

static void keep_the_floating_point_modes_apart(void) {
  numbers[0] = 1, numbers[1] = 0x1p-30f;
  CHECK(!fesetround(FE_UPWARD) && !feclearexcept(FE_ALL_EXCEPT));
  add_here();
  CHECK(!fetestexcept(FE_ALL_EXCEPT));
  CHECK(numbers[2] == 1 && numbers[0] + numbers[1] > 1);
  CHECK(!fesetround(FE_TONEAREST) && !feclearexcept(FE_ALL_EXCEPT));
  add_here();
  CHECK(!fetestexcept(FE_ALL_EXCEPT) && numbers[2] == 1);
}

static void finish_without_a_wait(void) {
  numbers[0] = 2, numbers[1] = 3;
  for (int i = 0; i < 10; i++) {
    settle_in();
    numbers[2] = 0;
    launch_add(numbers);
    while (numbers[2] != 5) sched_yield();
  }
}

static void wait_for_a_later_stream(void) {
  CUstream other;
  OK(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
  for (int i = 0; i < 10; i++) {
    settle_in();
    *flag = 0;
    launch_add(numbers);
    OK(store(store_kernel, other, (CUdeviceptr)flag, 1));
    OK(cuStreamSynchronize(NULL));
    CHECK(*flag == 1);
    OK(cuStreamSynchronize(other));
  }
}

// The event comes before a kernel that waits for the host, so the thread must stop short of that one.
static void run_only_what_is_waited_for(void) {
  CUevent event;
  OK(cuEventCreate(&event, 0));
  for (int i = 0; i < 20; i++) {
    settle_in();
    *flag = 0;
    OK(store(store_kernel, NULL, (CUdeviceptr)(flag + 1), i));
    OK(cuEventRecord(event, NULL));
    launch_add(numbers);
    OK(cuEventSynchronize(event));
    CHECK(flag[1] == i);
    GIVES(CUDA_ERROR_NOT_READY, cuStreamQuery(NULL));
    *flag = 1;
    OK(cuCtxSynchronize());
  }
}

static void note_thread(void *thread) { *(pthread_t *)thread = pthread_self(); }

static void leave_host_functions_to_other_threads(void) {
  for (int i = 0; i < 20; i++) {
    pthread_t thread = pthread_self();
    settle_in();
    launch_add(numbers);
    OK(cuLaunchHostFunc(NULL, note_thread, &thread));
    OK(cuCtxSynchronize());
    CHECK(!pthread_equal(thread, pthread_self()));
  }
}

static void never_run_here(void) {
  for (int i = 0; i < 10; i++) CHECK(!add_and_tell_if_run_here() && numbers[2] == 5);
}

static void leave_a_small_stack_alone(void) {
  static char stack[128 << 10];
  ucontext_t caller, coroutine;
  CHECK(!getcontext(&coroutine));
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, never_run_here, 0);
  CHECK(!swapcontext(&caller, &coroutine));
}

static void *count_in_order(void *word) {
  OK(cuCtxSetCurrent(context));
  for (int i = 0; i < 1000; i++) {
    CUstream stream = i % 3 ? CU_STREAM_PER_THREAD : NULL;
    OK(store(store_kernel, stream, (CUdeviceptr)word, -1));
    OK(store(store_kernel, stream, (CUdeviceptr)word, i));
    OK(i % 5 ? cuStreamSynchronize(stream) : cuCtxSynchronize());
    CHECK(*(volatile int *)word == i);
  }
  return NULL;
}

static void wait_on_several_threads(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) CHECK(!pthread_create(&threads[i], NULL, count_in_order, (void *)(flag + 1 + i)));
  for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL));
}

int main(void) {
  CUmodule module;
  char name[64];
  context = start();
  OK(cuDeviceGetName(name, sizeof name, 0));
  OK(cuModuleLoadData(&module, SOURCE));
  OK(cuModuleGetFunction(&add_once_open, module, "add_once_open"));
  store_kernel = kernel("store");
  OK(cuMemAllocHost((void **)&flag, 4 * sizeof *flag));
  OK(cuMemAllocHost((void **)&numbers, 3 * sizeof *numbers));
  signal(SIGALRM, open_flag);

  finish_without_a_wait();
  wait_for_a_later_stream();
  run_only_what_is_waited_for();
  leave_host_functions_to_other_threads();
  wait_on_several_threads();
  if (!strncmp(name, "ptxkit", 6)) {
    leave_a_small_stack_alone();
    keep_the_floating_point_modes_apart();
  }

  settle_in();
  launch_add(NULL);
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
  GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamQuery(NULL));
}
