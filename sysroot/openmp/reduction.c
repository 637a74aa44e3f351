// Reductions over the threads of a region, and over teams. Values are combined in a fixed order, so a launch of the same
// shape gives the same bits. A `list` has the addresses of a thread's private copies, and clang writes the functions that
// work on it. The one thread that gets 1 back adds its copies to the original variables.

// Fetches the list of the lane that is `distance` further on, and may combine it with this one.
typedef void Shuffle(void *list, int16_t lane, int16_t distance, int16_t algorithm);
// Moves the list of each warp's first lane to the lanes of the first warp. It has barriers.
typedef void Gather(void *list, int warps);
// Copies or combines between a list and one record of the teams' buffer.
typedef void Exchange(void *records, int index, void *list);

// Two of the algorithms of a Shuffle.
enum { COMBINE = 0, KEEP_OWN = 3 };

INLINE int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t width) {
  // A constant set of lanes is faster on both devices.
  if (self->size % WARP_SIZE == 0) return __nvvm_shfl_sync_down_i32(-1, value, distance, WARP_SIZE - 1);
  return __nvvm_shfl_sync_down_i32(lanes_of_region(), value, distance, WARP_SIZE - 1);
}

INLINE int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  uint64_t high = (uint32_t)__kmpc_shuffle_int32(value >> 32, distance, width);
  return high << 32 | (uint32_t)__kmpc_shuffle_int32(value, distance, width);
}

// Combines the lists of the block's first `threads` in the first lane of each warp.
static INLINE void reduce_warps(void *list, Shuffle shuffle, unsigned threads) {
#pragma nounroll
  for (unsigned distance = 1; distance < MIN(threads, WARP_SIZE); distance *= 2) {
    bool has_partner = thread_in_block() % (2 * distance) == 0 && thread_in_block() + distance < threads;
    [[clang::always_inline]] shuffle(list, 0, distance, has_partner ? COMBINE : KEEP_OWN);
  }
}

INLINE int __kmpc_nvptx_parallel_reduce_nowait_v2(void *place, size_t size, void *list, Shuffle shuffle, Gather gather) {
  finish_tasks();
  if (self->size == 1) return 1;
  // Constant distances are faster, and are worth five copies of the code for a few scalars.
  if (self->size % WARP_SIZE == 0 && size <= 16) {
#pragma unroll
    for (unsigned distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
      [[clang::always_inline]] shuffle(list, 0, distance, COMBINE);
    }
  } else {
    reduce_warps(list, shuffle, self->size);
  }
  if (self->size > WARP_SIZE) {
    unsigned warps = (self->size + WARP_SIZE - 1) / WARP_SIZE;
    [[clang::always_inline]] gather(list, warps);
    if (self->number < WARP_SIZE) reduce_warps(list, shuffle, warps);
  }
  return self->number == 0;
}

INLINE void *__kmpc_reduction_get_fixed_buffer(void) { return self->launch->records; }

// Puts this team's result in the buffer, and says whether it is the last to do so. Teams beyond the buffer's length go
// in waves, each adding to what the one before has left. A device starts teams in order, so that one has started.
static INLINE bool hand_in(void *records, unsigned length, void *list, Exchange store, Exchange add) {
  unsigned *finished = &self->launch->finished_teams, record = team_number() % length, wave = team_number() - record;
  if (wave == 0) {
    store(records, record, list);
  } else {
    while (*(volatile unsigned *)finished < wave) {}
    __nvvm_membar_gl();
    add(records, record, list);
  }
  __nvvm_membar_gl();
  bool is_last = __nvvm_atom_add_gen_i((int *)finished, 1) == team_count() - 1;
  __nvvm_membar_gl();
  return is_last;
}

// A team's result is in its main thread, or else in its first. The last team's first warp sums the records.
INLINE int __kmpc_nvptx_teams_reduce_nowait_v2(void *place, void *records, unsigned length, size_t size, void *list,
                                               Shuffle shuffle, Gather gather, Exchange store, Exchange add,
                                               Exchange load, Exchange load_and_add) {
  unsigned used = MIN(team_count(), length), lane = self->mode == GENERIC ? 0 : thread_in_block();
  unsigned lanes = self->mode == SPMD ? MIN(MIN(block_size(), WARP_SIZE), used) : 1;
  if (lane >= lanes) return 0;
  self->size = lanes;
  bool is_last = lane == 0 && hand_in(records, length, list, store, add);
  if (lanes > 1) {
    __nvvm_bar_warp_sync(lanes_of_region());
    is_last = __nvvm_vote_any_sync(lanes_of_region(), is_last);
  }
  if (is_last) {
    load(records, lane, list);
#pragma nounroll
    for (unsigned record = lane + lanes; record < used; record += lanes) load_and_add(records, record, list);
    reduce_warps(list, shuffle, lanes);
  }
  self->size = 1;
  return is_last && lane == 0;
}
