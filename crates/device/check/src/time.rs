//! The checker's time, and the stamps that it puts on accesses.

/// A multiple of [`TICK`], so that it compares with a [`Stamp`].
pub type Time = u64;
/// An access: from the top, its time, its thread within the block, and its context. 0 stands for none.
pub type Stamp = u64;

pub const CONTEXT_BITS: u32 = 20;
const THREAD_BITS: u32 = 10;
pub const TICK: Time = 1 << (CONTEXT_BITS + THREAD_BITS);
/// Times stay below this, so that they compare as signed numbers too. Some hosts' vectors can compare no others.
pub const END_OF_TIME: Time = 1 << 63;

pub fn thread_of(stamp: Stamp) -> u32 {
    (stamp >> CONTEXT_BITS) as u32 % (1 << THREAD_BITS)
}

pub fn context_of(stamp: Stamp) -> u32 {
    stamp as u32 % (1 << CONTEXT_BITS)
}
