//! A value for each lane of a warp.

use std::hint::black_box;
use std::ops::{Deref, DerefMut};

use ptxkit_ir::{Id, Value};

use crate::{LaneMask, in_widest_vectors};

pub const WARP_SIZE: usize = ptxkit_target::limits::WARP_SIZE as usize;

/// The unit of the contiguous fast paths, since blocks that are 16 threads wide are common.
pub const HALF_WARP: usize = 16;
pub const HALVES: usize = WARP_SIZE / HALF_WARP;
pub(crate) type HalfWarp = [u64; HALF_WARP];

/// One register of one warp.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; WARP_SIZE]);

/// Each lane's bit of a mask. If the compiler knew them, it would treat each lane apart and spoil the vector code.
#[inline(always)]
pub(crate) fn lane_bits() -> &'static Lanes {
    static BITS: Lanes = Lanes::progression(1, 2, 0);
    black_box(&BITS)
}

/// Each lane's number, hidden for the same reason.
#[inline(always)]
pub fn lane_numbers() -> &'static Lanes {
    static NUMBERS: Lanes = Lanes::progression(0, 1, 1);
    black_box(&NUMBERS)
}

/// Copies the `active` ones of the first few lanes.
#[inline(always)]
fn blend<const COUNT: usize>(old: &mut [u64; COUNT], active: LaneMask, new: &[u64; COUNT]) {
    // If the compiler saw that idle lanes keep their values, it would use masked stores, which are slow on AMD's cores.
    let (bits, new, mut blended) = (lane_bits(), *new, *black_box(&*old));
    for lane in 0..COUNT {
        blended[lane] ^= (blended[lane] ^ new[lane]) & u64::from(bits[lane] & u64::from(active.0) != 0).wrapping_neg();
    }
    *old = blended;
}

/// `half` is the one with this index in a register of the `active` lanes' warp.
#[inline(always)]
pub(crate) fn assign_half(half: &mut HalfWarp, active: LaneMask, index: usize, new: &HalfWarp) {
    if active == LaneMask::ALL { *half = *new } else { blend(half, active.half(index), new) }
}

impl Lanes {
    const fn progression(first: u64, factor: u64, step: u64) -> Self {
        let (mut lanes, mut lane) = ([first; WARP_SIZE], 1);
        while lane < WARP_SIZE {
            lanes[lane] = lanes[lane - 1] * factor + step;
            lane += 1;
        }
        Self(lanes)
    }

    #[inline(always)]
    pub(crate) fn half(&self, index: usize) -> &HalfWarp {
        &self.as_chunks().0[index]
    }

    #[inline(always)]
    pub(crate) fn half_mut(&mut self, index: usize) -> &mut HalfWarp {
        &mut self.as_chunks_mut().0[index]
    }

    #[inline(always)]
    pub fn splat(bits: u64) -> Self {
        Self([bits; WARP_SIZE])
    }

    #[inline(always)]
    pub fn from_fn(of_lane: impl Fn(usize) -> u64) -> Self {
        let mut lanes = Self::default();
        for (lane, bits) in lanes.iter_mut().enumerate() {
            *bits = of_lane(lane);
        }
        lanes
    }

    /// An operand in every lane.
    #[inline(always)]
    pub fn of(value: Value, registers: &[Lanes]) -> Self {
        match value {
            Value::Reg(reg) => registers[reg.index()],
            Value::Const(bits) => Self::splat(bits),
        }
    }

    /// As [`Self::of`], with no copy of a register. A constant is put in `spare`.
    #[inline(always)]
    pub fn borrow<'a>(value: Value, registers: &'a [Lanes], spare: &'a mut Option<Lanes>) -> &'a Self {
        match value {
            Value::Reg(reg) => &registers[reg.index()],
            Value::Const(bits) => spare.insert(Self::splat(bits)),
        }
    }

    /// An operand in one lane.
    #[inline(always)]
    pub fn one_of(value: Value, registers: &[Lanes], lane: usize) -> u64 {
        match value {
            Value::Reg(reg) => registers[reg.index()][lane],
            Value::Const(bits) => bits,
        }
    }

    /// The lanes in which a predicate holds.
    #[inline]
    pub fn nonzero(&self) -> LaneMask {
        in_widest_vectors(
            #[inline(always)]
            || LaneMask::from_fn(|lane| self[lane] != 0),
        )
    }

    #[inline(always)]
    pub fn assign(&mut self, active: LaneMask, new: &Self) {
        if active == LaneMask::ALL {
            *self = *new;
        } else {
            blend(&mut self.0, active, new);
        }
    }
}

impl Deref for Lanes {
    type Target = [u64; WARP_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
