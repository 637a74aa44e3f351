// What the parts of the device runtime share. docs/architecture.md describes the design.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For whatever reads or sets a thread's state. Once all of that is inlined, the state is constants and registers.
#define INLINE __attribute__((always_inline))
// One variable for each team, with no initial value.
#define PER_TEAM __attribute__((address_space(3), loader_uninitialized))

enum { WARP_SIZE = 32 };

// How a kernel runs its team. The numbers are those of clang's kernel environment.
typedef enum {
  // A constructor's kernel, or an `ompx_bare` one. Each thread is on its own.
  BARE,
  // A main thread, in an extra warp, runs the serial code and hands each parallel region to the workers.
  GENERIC,
  // Every thread runs the serial code, which only sets up one parallel construct, on variables of its own.
  SPMD,
  // As SPMD, but LLVM's optimiser made it of a generic kernel, so the serial code may write the team's variables.
  CONVERTED,
} Mode;

// The internal control variables that a task or a parallel region inherits.
typedef struct {
  uintptr_t allocator;
  int threads;  // 0 for the whole team
  int schedule, chunk_size, default_device;
  bool is_dynamic, forbids_active_levels;
} Controls;

// A loop whose chunks the runtime hands out. Iterations are counted from `first`.
typedef struct {
  uint64_t first, last_iteration, chunk_size;
  // The start of this thread's next chunk, if that is known without the team's counter.
  uint64_t next;
  enum { ENDED, ROUND_ROBIN, DYNAMIC, GUIDED } schedule;
  bool knows_next;
} Loop;

// The first argument of every kernel. libomptarget sets the counter to zero.
typedef struct {
  unsigned finished_teams, unused;
  void *records;
} Launch;

// All that the runtime knows of a thread. It lies on the thread's stack.
typedef struct {
  Mode mode;
  Launch *launch;
  // How many parallel regions the thread is in. Only the outermost can have more than one thread.
  int level;
  unsigned outermost_size;
  // The thread's number in the innermost region, and the size of that.
  unsigned number, size;
  // Whether that region has every thread of the block.
  bool fills_block;
  // Whether the first thread is to run all of the next loop.
  bool is_loop_serial;
  Controls controls;
  Loop loop;
  struct Task *task;
  // The `reduction(task, ...)` clause of the innermost construct that has one.
  const struct TaskReduction *task_reductions;
  int task_reduction_count;
  // The detached tasks that await their events, and the tasks that depend on those, oldest first.
  struct Task *unfinished;
} Thread;

// The link replaces each call by a parameter, which it adds to every function on the way from the kernel.
void *__ptxkit_thread(size_t size) __attribute__((const));
#define self ((Thread *)__ptxkit_thread(sizeof(Thread)))

// The link defines these. The first is true from sm_70 on, where the lanes of a warp can wait in different places.
extern const bool __ptxkit_has_independent_lanes, __ptxkit_has_detached_tasks;

// libomptarget fills this in when it loads the module.
extern __attribute__((address_space(4))) const struct {
  unsigned debug_kind, device_count, device_number, dynamic_shared_bytes;
  uint64_t clock_hertz;
  const struct { void *on_host, *on_device; } *indirect_functions;  // sorted
  uint64_t indirect_function_count, resident_warps;
} __omp_rtl_device_environment;
#define device_environment __omp_rtl_device_environment

// The driver's own functions.
void *malloc(size_t);
void free(void *);
int vprintf(const char *format, const void *arguments);
void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t char_size);

static INLINE unsigned thread_in_block(void) { return __nvvm_read_ptx_sreg_tid_x(); }
static INLINE unsigned block_size(void) { return __nvvm_read_ptx_sreg_ntid_x(); }
static INLINE unsigned team_number(void) { return __nvvm_read_ptx_sreg_ctaid_x(); }
static INLINE unsigned team_count(void) { return __nvvm_read_ptx_sreg_nctaid_x(); }

// The most threads that a parallel region can have.
static INLINE unsigned team_size(void) {
  return self->mode == BARE ? 1 : block_size() - (self->mode == GENERIC ? WARP_SIZE : 0);
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))

// Ends the kernel with a message.
static _Noreturn void fail(const char *message) {
  __assertfail(message, "OpenMP device runtime", 0, "", sizeof(char));
  __builtin_trap();
}

// Memory that the program did not ask for, and so cannot do without.
static void *needed_memory(size_t size) {
  void *block = malloc(size ? size : 1);
  if (!block) fail("the heap has no room for a task or a shared variable; raise LIBOMPTARGET_HEAP_SIZE");
  return block;
}

static INLINE void finish_tasks(void);
