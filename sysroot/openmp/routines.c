// The routines of omp.h that ask about the execution environment, or set it.

// Threads and regions.
INLINE int omp_get_thread_num(void) { return self->number; }
INLINE int omp_get_num_threads(void) { return self->size; }
INLINE int omp_get_max_threads(void) { return self->controls.threads ? self->controls.threads : team_size(); }
INLINE int omp_get_thread_limit(void) { return team_size(); }
INLINE int omp_get_num_procs(void) { return team_size(); }
INLINE int omp_get_level(void) { return self->level; }
INLINE int omp_get_active_level(void) { return self->outermost_size > 1; }
INLINE int omp_in_parallel(void) { return omp_get_active_level(); }
INLINE int omp_get_cancellation(void) { return 0; }

INLINE void omp_set_num_threads(int count) {
  if (count > 0) self->controls.threads = count;
}

INLINE int omp_get_ancestor_thread_num(int level) {
  return level < 0 || level > self->level ? -1 : level == 1 && omp_in_parallel() ? thread_in_block() : 0;
}

INLINE int omp_get_team_size(int level) {
  return level < 0 || level > self->level ? -1 : level == 1 ? self->outermost_size : 1;
}

INLINE void omp_set_dynamic(int is_dynamic) { self->controls.is_dynamic = is_dynamic; }
INLINE int omp_get_dynamic(void) { return self->controls.is_dynamic; }

// A region inside another has one thread.
INLINE int omp_get_supported_active_levels(void) { return 1; }
INLINE int omp_get_max_active_levels(void) { return !self->controls.forbids_active_levels; }
INLINE int omp_get_nested(void) { return 0; }

INLINE void omp_set_max_active_levels(int levels) {
  if (levels >= 0) self->controls.forbids_active_levels = levels == 0;
}

INLINE void omp_set_nested(int is_nested) {
  if (is_nested) omp_set_max_active_levels(1);
}

INLINE void omp_set_schedule(int schedule, int chunk_size) {
  self->controls.schedule = schedule;
  self->controls.chunk_size = chunk_size > 0 ? chunk_size : (schedule & KIND_MASK) != STATIC_SCHEDULE;
}

INLINE void omp_get_schedule(int *schedule, int *chunk_size) {
  *schedule = self->controls.schedule, *chunk_size = self->controls.chunk_size;
}

// Teams. The host launches them, so what device code sets here is only for it to read back.
static int most_teams, most_threads_in_team;

INLINE int omp_get_team_num(void) { return team_number(); }
INLINE int omp_get_num_teams(void) { return team_count(); }
INLINE int omp_get_max_teams(void) { return most_teams; }
INLINE int omp_get_teams_thread_limit(void) { return most_threads_in_team; }

INLINE void omp_set_num_teams(int count) {
  if (count > 0) most_teams = count;
}

INLINE void omp_set_teams_thread_limit(int count) {
  if (count > 0) most_threads_in_team = count;
}

// The device has no places, and binds no threads.
INLINE int omp_get_proc_bind(void) { return 0; }
INLINE int omp_get_num_places(void) { return 0; }
INLINE int omp_get_place_num(void) { return -1; }
INLINE int omp_get_place_num_procs(int place) { return 0; }
INLINE void omp_get_place_proc_ids(int place, int *processors) {}
INLINE int omp_get_partition_num_places(void) { return 0; }
INLINE void omp_get_partition_place_nums(int *places) {}

// Devices.
INLINE int omp_is_initial_device(void) { return 0; }
INLINE int omp_get_device_num(void) { return device_environment.device_number; }
INLINE int omp_get_num_devices(void) { return device_environment.device_count; }
INLINE int omp_get_initial_device(void) { return omp_get_num_devices(); }
INLINE int omp_get_default_device(void) { return self->controls.default_device; }
INLINE void omp_set_default_device(int device) { self->controls.default_device = device; }

// Time.
INLINE double omp_get_wtick(void) { return 1.0 / device_environment.clock_hertz; }

INLINE double omp_get_wtime(void) {
  uint64_t ticks;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(ticks));
  return ticks * omp_get_wtick();
}

// The device's address of a function that is `declare target indirect`. Any other address stays as it is.
void *__llvm_omp_indirect_call_lookup(void *function) {
  for (uint64_t low = 0, high = device_environment.indirect_function_count; low < high;) {
    uint64_t middle = (low + high) / 2;
    void *found = device_environment.indirect_functions[middle].on_host;
    if (found == function) return device_environment.indirect_functions[middle].on_device;
    if (found < function) low = middle + 1; else high = middle;
  }
  return function;
}
