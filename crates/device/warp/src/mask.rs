//! Sets of lanes.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::lanes::{HALF_WARP, WARP_SIZE, lane_bits};

/// The lanes of one warp. Bit `n` stands for `%laneid == n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneMask(pub u32);

impl LaneMask {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// The lanes of a warp that has `count` threads left to it.
    #[inline]
    pub fn first(count: u32) -> Self {
        Self(1u32.checked_shl(count).map_or(u32::MAX, |bit| bit - 1))
    }

    #[inline(always)]
    pub fn from_fn(holds: impl Fn(usize) -> bool) -> Self {
        let (mut mask, bits) = (0, lane_bits());
        for lane in 0..WARP_SIZE {
            mask |= bits[lane] & u64::from(holds(lane)).wrapping_neg();
        }
        Self(mask as u32)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        u64::from(self.0) >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The lanes of one half of the warp, counted from its start.
    #[inline(always)]
    pub fn half(self, index: usize) -> Self {
        Self(self.0 >> (index * HALF_WARP)) & Self::first(HALF_WARP as u32)
    }

    /// Lane 0, if there is none.
    #[inline(always)]
    pub fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize % WARP_SIZE
    }

    /// With every lane present the loop has a fixed length, and so becomes vector code.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        if self == Self::ALL {
            for lane in 0..WARP_SIZE {
                visit(lane);
            }
        } else {
            for lane in self.iter() {
                visit(lane);
            }
        }
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lane = (!self.is_empty()).then(|| self.lowest());
            self.0 &= self.0.wrapping_sub(1);
            lane
        })
    }
}

impl BitAnd for LaneMask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for LaneMask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
