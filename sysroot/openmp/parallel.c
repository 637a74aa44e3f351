// The start and end of a kernel, and parallel regions.

// The link makes one of these for each parallel region, and passes it in place of the region's function.
typedef struct {
  void (*enter)(void **arguments);
  // By this a worker picks the function, so that it makes no indirect call. It is never 0.
  int number;
} Region;

// What a generic kernel's main thread tells its workers. The link gives the arguments room for any region.
static PER_TEAM struct {
  int region;  // 0 once the kernel is over
  unsigned size;
  Controls controls;
} order;
extern void *__attribute__((address_space(3))) __ptxkit_arguments[];

// Field by field, so that the optimiser drops those that no region reads.
#define COPY_CONTROLS(to, from)                                                                                        \
  (to.allocator = from.allocator, to.threads = from.threads, to.schedule = from.schedule,                              \
   to.chunk_size = from.chunk_size, to.default_device = from.default_device, to.is_dynamic = from.is_dynamic,          \
   to.forbids_active_levels = from.forbids_active_levels)

// The start of clang's kernel environment.
typedef struct {
  uint8_t uses_state_machine, may_nest, mode;
} KernelEnvironment;

enum { STATIC_SCHEDULE = 1, DEFAULT_ALLOCATOR = 1 };

// The link calls this first in each kernel, and in each function of workers, and gives the caller a Thread of its own.
INLINE void __ptxkit_start_thread(void) {
  *self = (Thread){.outermost_size = 1, .size = 1};
  self->controls = (Controls){DEFAULT_ALLOCATOR, .schedule = STATIC_SCHEDULE, .chunk_size = 1};
}

// The first lane of the extra warp.
static INLINE bool is_main_thread(void) { return thread_in_block() == ((block_size() - 1) & -WARP_SIZE); }

// Returns -1 to the threads that run the serial code. The link sends the others to the kernel's function of workers.
INLINE int __kmpc_target_init(const KernelEnvironment *kernel, Launch *launch) {
  self->mode = kernel->mode, self->launch = launch;
  if (self->mode != GENERIC || is_main_thread()) return -1;
  // A barrier does not wait for a thread that has exited.
  if (thread_in_block() >= team_size()) __asm__ volatile("exit;");
  return 0;
}

INLINE void __kmpc_target_deinit(void) {
  finish_tasks();
  if (self->mode != GENERIC) return;
  order.region = 0;
  meet_block(false);
}

static INLINE void join_region(unsigned number, unsigned size) {
  if (self->level++ == 0) self->outermost_size = size;
  self->number = number, self->size = size;
  self->is_loop_serial = false, self->task = self->unfinished = NULL, self->task_reduction_count = 0;
}

// A worker waits here for the number of the next region, or 0 at the kernel's end.
INLINE int __ptxkit_await_region(void) {
  meet_block(false);
  return order.region;
}

// Returns whether the region has this worker in it. All of them then leave it.
INLINE int __ptxkit_enter_region(void) {
  self->mode = GENERIC, self->level = 0;
  COPY_CONTROLS(self->controls, order.controls);
  join_region(thread_in_block(), order.size);
  return self->number < self->size;
}

INLINE void __ptxkit_leave_region(void) { finish_tasks(), await_end_of_region(); }

// `wanted` is the value of `num_threads`, or -1.
static INLINE unsigned size_of_region(int condition, int wanted) {
  if (wanted < 1) wanted = self->controls.threads;
  if (!condition || self->controls.forbids_active_levels) return 1;
  if (wanted < 1 || wanted >= team_size()) return team_size();
  // On older boards a barrier cannot join several warps and leave out part of one.
  return __ptxkit_has_independent_lanes || wanted < WARP_SIZE ? wanted : wanted & -WARP_SIZE;
}

static INLINE void hand_to_workers(const Region *region, unsigned size, void **arguments, int64_t count) {
  order.region = region->number, order.size = size;
  COPY_CONTROLS(order.controls, self->controls);
  __builtin_memcpy((void *)__ptxkit_arguments, arguments, count * sizeof *arguments);
  meet_block(false);
  await_end_of_region();
}

INLINE void __kmpc_parallel_51(void *place, int thread, int condition, int wanted, int binding, const Region *region,
                               void *unused, void **arguments, int64_t count) {
  bool is_nested = self->level > 0 || self->mode == BARE;
  unsigned size = is_nested ? 1 : size_of_region(condition, wanted), number = is_nested ? 0 : thread_in_block();
  if (!is_nested && self->mode == GENERIC) return hand_to_workers(region, size, arguments, count);

  Thread outside = *self;
  bool fills_block = !is_nested && size == block_size(), guards_serial_code = !is_nested && self->mode == CONVERTED;
  if (guards_serial_code) __syncthreads();
  join_region(number, size);
  self->fills_block = fills_block;
  if (fills_block || number < size) region->enter(arguments), finish_tasks();
  // The serial code of an SPMD kernel reads nothing that another thread wrote, so a full team has no barrier here.
  if (guards_serial_code || !(is_nested || fills_block)) await_end_of_region();
  *self = outside;
}

// From clang 22 on.
INLINE void __kmpc_parallel_60(void *place, int thread, int condition, int wanted, int binding, const Region *region,
                               void *unused, void **arguments, int64_t count, int is_strict) {
  if (is_strict && wanted > 1 && condition && (self->level > 0 || size_of_region(condition, wanted) != wanted)) {
    fail("a parallel region cannot have the threads that its num_threads(strict:) asks for");
  }
  __kmpc_parallel_51(place, thread, condition, wanted, binding, region, unused, arguments, count);
}

// The launch has settled these.
INLINE void __kmpc_push_num_teams(void *place, int thread, int teams, int limit) {}
INLINE void __kmpc_push_num_teams_51(void *place, int thread, int least, int most, int limit) {}
INLINE void __kmpc_set_thread_limit(void *place, int thread, int limit) {}
INLINE void __kmpc_push_proc_bind(void *place, int thread, int binding) {}

// clang only passes this back to the runtime, which has no use for it.
INLINE int __kmpc_global_thread_num(void *place) { return 0; }
INLINE unsigned __kmpc_get_hardware_thread_id_in_block(void) { return thread_in_block(); }
INLINE unsigned __kmpc_get_hardware_num_threads_in_block(void) { return block_size(); }
INLINE unsigned __kmpc_get_warp_size(void) { return WARP_SIZE; }

// `#pragma omp error at(execution)`
void __kmpc_error(void *place, int severity, const char *message) {
  enum { WARNING = 1 };
  if (!message) message = "an `error` directive was reached";
  if (severity != WARNING) fail(message);
  vprintf("OMP: Warning: %s\n", &message);
}
