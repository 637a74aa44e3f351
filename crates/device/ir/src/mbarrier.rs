//! The 64 bits of an mbarrier, which PTX leaves opaque. The state that an arrival gives is the bits before it.

/// Each count has 20 bits. The pending one is lowest.
pub const COUNT_MASK: u64 = (1 << 20) - 1;
pub const EXPECTED_SHIFT: u64 = 20;
/// The parity of the current phase.
pub const PHASE_SHIFT: u64 = 63;

/// PTX ISA, "Arrive-on operation on mbarrier object". With `drops`, later phases expect fewer arrivals.
pub fn arrive(old: u64, count: u64, drops: bool) -> u64 {
    let expected = (old >> EXPECTED_SHIFT).wrapping_sub(if drops { count } else { 0 }) & COUNT_MASK;
    let (pending, phase) = match old.wrapping_sub(count) & COUNT_MASK {
        0 => (expected, !old >> PHASE_SHIFT),
        pending => (pending, old >> PHASE_SHIFT),
    };
    phase << PHASE_SHIFT | expected << EXPECTED_SHIFT | pending
}
