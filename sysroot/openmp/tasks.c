// Explicit tasks. The thread that makes a task runs it at once, which meets every dependence. Only a task that depends
// on a detached one has to be put off.

typedef int Entry(int thread, void *task);

// What clang sees of a task. Its private variables follow, and then the addresses of its shared ones.
typedef struct {
  void *shared;
  Entry *run;
  int part;
  Entry *destroy;
  int64_t priority;
  // Only a task of `taskloop` has these.
  uint64_t lower, upper;
  int64_t step;
  int is_last;
} Body;

typedef struct {
  uintptr_t address;
  size_t size;
  uint8_t flags;
} Dependence;

enum { WRITES = 0x2 | 0x4 | 0x8, ALL_MEMORY = 0x80 };
enum { IS_FINAL = 0x2, HAS_DESTRUCTORS = 0x8 };

// It lies just below the Body.
typedef struct Task {
  _Alignas(16) size_t size;
  int flags;
  // An untied task queues itself again after each of its parts.
  bool is_running, has_another_part;
  bool has_run, is_detached;
  int is_fulfilled;
  // Its own controls, and while it runs those of the task that it interrupts.
  Controls controls;
  struct Task *interrupted;
  // For the list of unfinished tasks.
  struct Task *next, *parent;
  Dependence *dependences;
  int dependence_count;
} Task;

static INLINE Body *body_of(Task *task) { return (Body *)(task + 1); }
static INLINE Task *task_of(Body *body) { return (Task *)body - 1; }

INLINE Body *__kmpc_omp_task_alloc(void *place, int thread, int flags, size_t size, size_t shared_size, Entry run) {
  size = (size + sizeof(void *) - 1) & -sizeof(void *);
  Task *task = needed_memory(sizeof *task + size + shared_size);
  if (self->task) flags |= self->task->flags & IS_FINAL;
  *task = (Task){size + shared_size, flags, .controls = self->controls, .parent = self->task};
  Body *body = body_of(task);
  body->shared = (char *)body + size, body->run = run, body->part = 0;
  return body;
}

static INLINE void swap_controls(Task *task) {
  Controls others = self->controls;
  self->controls = task->controls, task->controls = others;
}

static INLINE void begin_task(Task *task) {
  swap_controls(task);
  task->interrupted = self->task, self->task = task, task->is_running = true;
}

static INLINE void end_task(Task *task) {
  Body *body = body_of(task);
  while (task->has_another_part) task->has_another_part = false, body->run(0, body);
  if (task->flags & HAS_DESTRUCTORS) body->destroy(0, body);
  swap_controls(task);
  self->task = task->interrupted, task->has_run = true;
}

static INLINE void run_task(Task *task) {
  begin_task(task);
  body_of(task)->run(0, body_of(task));
  end_task(task);
}

#include "detach.c"

INLINE int __kmpc_omp_task_with_deps(void *place, int thread, Body *body, int count, Dependence *dependences,
                                     int unused_count, void *unused) {
  Task *task = task_of(body);
  if (task->is_running) return task->has_another_part = true, 0;
  if (__ptxkit_has_detached_tasks) return submit(task, dependences, count), 0;
  run_task(task), free(task);
  return 0;
}

INLINE int __kmpc_omp_task(void *place, int thread, Body *body) {
  return __kmpc_omp_task_with_deps(place, thread, body, 0, NULL, 0, NULL);
}

// Under a false `if` clause, clang calls the task's function itself between these.
INLINE void __kmpc_omp_task_begin_if0(void *place, int thread, Body *body) { begin_task(task_of(body)); }
INLINE void __kmpc_omp_task_complete_if0(void *place, int thread, Body *body) {
  end_task(task_of(body));
  if (__ptxkit_has_detached_tasks) submit(task_of(body), NULL, 0); else free(task_of(body));
}

INLINE void __kmpc_omp_wait_deps(void *place, int thread, int count, Dependence *dependences, int unused_count,
                                 void *unused) {
  if (__ptxkit_has_detached_tasks) await_dependences(dependences, count);
}

INLINE void __kmpc_omp_taskwait_deps_51(void *place, int thread, int count, Dependence *dependences, int unused_count,
                                        void *unused, int has_nowait) {
  __kmpc_omp_wait_deps(place, thread, count, dependences, unused_count, unused);
}

INLINE int __kmpc_omp_taskwait(void *place, int thread) { return finish_tasks(), 0; }
INLINE int __kmpc_omp_taskyield(void *place, int thread, int unused) { return 0; }
INLINE void __kmpc_taskgroup(void *place, int thread) {}
INLINE void __kmpc_end_taskgroup(void *place, int thread) { finish_tasks(); }
INLINE int __kmpc_omp_reg_task_with_affinity(void *place, int thread, Body *body, int count, void *list) { return 0; }

// Copies what a bitwise copy of a task does not, and tells the copy whether it has the last iteration.
typedef void Duplicate(Body *to, Body *from, int is_last);

// `amount` is the value of the clause that `split` names. With no clause there is one task.
INLINE void __kmpc_taskloop_5(void *place, int thread, Body *pattern, int is_deferred, uint64_t *lower, uint64_t *upper,
                              int64_t step, int has_no_group, int split, uint64_t amount, int is_strict,
                              Duplicate duplicate) {
  enum { BY_GRAINSIZE = 1, BY_NUM_TASKS };
  uint64_t first = *lower, left = (int64_t)*upper < (int64_t)first ? 0 : (*upper - first) / step + 1, tasks = 1;
  if (split == BY_NUM_TASKS && amount > 0) tasks = amount;
  if (split == BY_GRAINSIZE && amount > 0 && amount < left) tasks = (left + (is_strict ? amount - 1 : 0)) / amount;
  Task *original = task_of(pattern), *task = needed_memory(sizeof *task + original->size);
  for (Body *body = body_of(task); left > 0; tasks--) {
    uint64_t count = split == BY_GRAINSIZE && is_strict && tasks > 1 ? amount : (left - 1) / tasks + 1;
    __builtin_memcpy(task, original, sizeof *task + original->size);
    body->lower = first, body->upper = first + (count - 1) * step;
    first += count * step, left -= count;
    if (duplicate) duplicate(body, pattern, left == 0);
    body->run = pattern->run, body->shared = pattern->shared;
    run_task(task);
  }
  if (original->flags & HAS_DESTRUCTORS) pattern->destroy(0, pattern);
  free(task), free(original);
}

INLINE void __kmpc_taskloop(void *place, int thread, Body *pattern, int is_deferred, uint64_t *lower, uint64_t *upper,
                            int64_t step, int has_no_group, int split, uint64_t amount, Duplicate duplicate) {
  __kmpc_taskloop_5(place, thread, pattern, is_deferred, lower, upper, step, has_no_group, split, amount, 0, duplicate);
}

// One item of a task reduction. A thread's tasks run one after another, so they all work on `shared` itself.
typedef struct TaskReduction {
  void *shared, *original;
  size_t size;
  void *initialise, *finalise, *combine;
  int flags;
} TaskReduction;

INLINE void *__kmpc_taskred_init(int thread, int count, TaskReduction *items) { return NULL; }

// For `reduction(task, ...)`. Here `shared` is the thread's private copy, which the construct's own reduction takes up.
INLINE void *__kmpc_taskred_modifier_init(void *place, int thread, int is_loop, int count, TaskReduction *items) {
  self->task_reductions = items, self->task_reduction_count = count;
  return NULL;
}

INLINE void __kmpc_task_reduction_modifier_fini(void *place, int thread, int is_loop) {
  finish_tasks();
  self->task_reduction_count = 0;
}

INLINE void *__kmpc_task_reduction_get_th_data(int thread, void *group, void *item) {
  for (int i = 0; i < self->task_reduction_count; i++) {
    if (self->task_reductions[i].original == item) return self->task_reductions[i].shared;
  }
  return item;
}

// clang keeps the length of a task reduction's array section here, for functions that this runtime never calls.
INLINE void *__kmpc_threadprivate_cached(void *place, int thread, void *variable, size_t size, void *cache) {
  return variable;
}

INLINE int omp_in_explicit_task(void) { return self->task != NULL; }
INLINE int omp_in_final(void) { return self->task && self->task->flags & IS_FINAL; }
INLINE int omp_get_max_task_priority(void) { return 0; }
