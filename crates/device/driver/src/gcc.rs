//! Closes a race in GCC's OpenACC code that a GPU's timing hides.
//!
//! Before it calls a `worker` routine, one thread puts its frame in a shared buffer, and after a barrier all copy it.
//! The routine then reuses the buffer, with no barrier between. A GPU's warps leave a barrier together, and so copy in
//! time. Ours take turns, and the first would spoil the buffer for the rest.

/// In the mask that GCC notes at each fork, this bit marks a call.
const FORKS_FOR_CALL: u32 = 8;

/// Repeats the barrier of each such fork just before its call. Lines keep their numbers.
pub(crate) fn with_races_closed(ptx: &str) -> String {
    let mut closed = String::with_capacity(ptx.len());
    let (mut previous, mut barrier) = ("", None);
    for line in ptx.split_inclusive('\n') {
        let code = line.trim();
        if let Some(mask) = code.strip_prefix("// forked ").and_then(|mask| mask.strip_suffix(';')?.parse::<u32>().ok())
        {
            let is_barrier = previous.starts_with("barrier.sync") || previous.starts_with("bar.sync");
            barrier = Some(previous).filter(|_| is_barrier && mask & FORKS_FOR_CALL != 0);
        } else if code.starts_with("call") {
            closed.extend(barrier.take());
        }
        closed.push_str(line);
        previous = code;
    }
    closed
}
