// Detached tasks, which are finished only once their events are fulfilled, and the tasks that wait for them. Each stays in
// the list of the thread that made it. This is a part of tasks.c.

// The event is the task.
INLINE Task *__kmpc_task_allow_completion_event(void *place, int thread, Body *body) {
  task_of(body)->is_detached = true;
  return task_of(body);
}

void omp_fulfill_event(Task *task) {
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i(&task->is_fulfilled, 1);
}

static bool is_finished(Task *task) {
  if (!task->has_run || (task->is_detached && !*(volatile int *)&task->is_fulfilled)) return false;
  __nvvm_membar_gl();
  return true;
}

// Whether a child of `parent` with these dependences has to wait for a task in the list, up to `end`.
static bool is_held_up(Task *end, Task *parent, const Dependence *own, int count) {
  for (Task *task = self->unfinished; task != end; task = task->next) {
    for (int i = 0; task->parent == parent && i < task->dependence_count; i++) {
      for (int j = 0; j < count; j++) {
        int flags = own[j].flags | task->dependences[i].flags;
        if (flags & ALL_MEMORY || (flags & WRITES && own[j].address == task->dependences[i].address)) return true;
      }
    }
  }
  return false;
}

// Runs the tasks that are ready, and drops those that are finished. A task may change the list, so the search restarts.
static void advance_tasks(void) {
  for (Task **link = &self->unfinished, *task; (task = *link);) {
    if (is_finished(task)) {
      *link = task->next;
      free(task->dependences), free(task);
    } else if (!task->is_running && !is_held_up(task, task->parent, task->dependences, task->dependence_count)) {
      run_task(task);
      link = &self->unfinished;
    } else {
      link = &task->next;
    }
  }
}

static void submit(Task *task, const Dependence *dependences, int count) {
  if (count > 0) {
    task->dependences = __builtin_memcpy(needed_memory(count * sizeof *dependences), dependences, count * sizeof *dependences);
    task->dependence_count = count;
  }
  Task **link = &self->unfinished;
  while (*link) link = &(*link)->next;
  *link = task;
  advance_tasks();
}

static void await_dependences(const Dependence *dependences, int count) {
  while (is_held_up(NULL, self->task, dependences, count)) advance_tasks();
}

// A task waits for its children. Outside any, a thread waits for all that it has made.
static bool has_unfinished_children(void) {
  for (Task *task = self->unfinished; task; task = task->next) {
    if (!self->task || task->parent == self->task) return true;
  }
  return false;
}

static INLINE void finish_tasks(void) {
  while (__ptxkit_has_detached_tasks && has_unfinished_children()) advance_tasks();
}
