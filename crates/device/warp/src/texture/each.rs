//! Loops over all the lanes of a warp, idle ones too, so that they become vector code.

use std::hint::black_box;
use std::ops::{Deref, DerefMut, Range};

use crate::{LaneMask, WARP_SIZE};

/// A value for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Each<T>(pub [T; WARP_SIZE]);

/// The lanes' numbers. If the compiler knew how many there are, it would unroll a loop first and spoil the vector code.
#[inline(always)]
pub fn all_lanes() -> Range<usize> {
    0..black_box(WARP_SIZE) & WARP_SIZE
}

/// A mask that chooses with no branch. LLVM would turn a branch round a load or a store into a slow masked one.
#[inline(always)]
pub fn all_ones_if(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

/// Each key that some of the `lanes` have, with those that have it.
pub fn groups(mut lanes: LaneMask, keys: &Each<u32>) -> impl Iterator<Item = (u32, LaneMask)> {
    std::iter::from_fn(move || {
        let key = keys[lanes.iter().next()?];
        let group = lanes & LaneMask::from_fn(|lane| keys[lane] == key);
        lanes = lanes.without(group);
        Some((key, group))
    })
}

impl<T: Copy + Default> Each<T> {
    #[inline(always)]
    pub fn from_fn(of_lane: impl Fn(usize) -> T) -> Self {
        let mut each = Self::default();
        each.update(|lane, _| of_lane(lane));
        each
    }

    /// `next` takes a lane and its old value.
    #[inline(always)]
    pub fn update(&mut self, next: impl Fn(usize, T) -> T) {
        for lane in all_lanes() {
            self[lane] = next(lane, self[lane]);
        }
    }
}

impl<T> Deref for Each<T> {
    type Target = [T; WARP_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Each<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
