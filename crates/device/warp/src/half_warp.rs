//! Weak accesses of one cell in each lane, where the cells of each half of the warp are adjacent or all the same.

use std::hint::black_box;
use std::marker::PhantomData;

use ptxkit_ir::{Access, SiteId};

use crate::access::Cell;
use crate::lanes::{HALF_WARP, HALVES, HalfWarp, assign_half, lane_numbers};
use crate::translate::{AddressSpaces, SiteKey};
use crate::{LaneMask, Lanes};

static ZEROS: HalfWarp = [0; HALF_WARP];

/// What a step keeps of its [`Access`].
#[derive(Clone, Copy)]
pub struct Place {
    site: SiteId,
    key: SiteKey,
    offset: u64,
    highest_address: u64,
}

/// The first cell of each half-warp on the host. All of them have been checked, those of idle lanes too.
pub struct Contiguous<'a, C> {
    starts: [u64; HALVES],
    are_flat: bool,
    cells: PhantomData<&'a C>,
}

impl Place {
    pub fn of(access: &Access, writes: bool) -> Self {
        Self {
            site: access.site,
            key: SiteKey::new(access.width.bytes(), writes),
            offset: access.offset as u64,
            highest_address: access.base_width.mask(),
        }
    }
}

impl Lanes {
    /// The step from lane to lane within each half-warp of addresses, if it is 0 or `size`, which is a power of two.
    #[inline(always)]
    pub fn half_stride(&self, size: u64) -> Option<u64> {
        // If the compiler saw that these are among the lanes, it would spoil the vector code.
        let firsts = black_box(self);
        let (numbers, stride) = if firsts[0] == firsts[1] { (&ZEROS, 0) } else { (lane_numbers().half(0), size) };
        let (numbers, mut differences) = (black_box(numbers), 0);
        for index in 0..HALVES {
            for (address, number) in self.half(index).iter().zip(numbers) {
                differences |= address ^ firsts.half(index)[0].wrapping_add(number << size.trailing_zeros());
            }
        }
        (differences == 0).then_some(stride)
    }
}

impl AddressSpaces<'_> {
    /// `None` for other patterns, and for what the site does not remember. `C` is the cell of the site's width.
    #[inline(always)]
    pub fn contiguous<C: Cell>(&self, place: Place, bases: &Lanes) -> Option<Contiguous<'_, C>> {
        let (size, known) = (size_of::<C>() as u64, self.remembered_by(place.site, place.key)?);
        let are_flat = bases.half_stride(size)? == 0;
        let further = if are_flat { 0 } else { HALF_WARP as u64 - 1 };
        let mut starts = [0; HALVES];
        for (index, start) in starts.iter_mut().enumerate() {
            let first = bases.half(index)[0].wrapping_add(place.offset) & place.highest_address;
            // A misaligned address has low bits, which the rotation turns into a huge index.
            let element = first.wrapping_sub(known.first).rotate_right(size.trailing_zeros());
            if element >= known.common_count.saturating_sub(further) || first > place.highest_address - further * size {
                return None;
            }
            *start = first.wrapping_add(known.delta);
        }
        Some(Contiguous { starts, are_flat, cells: PhantomData })
    }
}

impl<C: Cell> Contiguous<'_, C> {
    /// Has the host start to load the cells after these, which the next warp is likely to read.
    #[inline(always)]
    pub fn prefetch_for_next_warp(&self) {
        #[cfg(target_arch = "x86_64")]
        for start in self.starts {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            let next = start.wrapping_add((HALVES * HALF_WARP * size_of::<C>()) as u64);
            // SAFETY: every x86-64 host has SSE, and a prefetch of any address is harmless.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(next as *const i8) };
        }
    }

    #[inline(always)]
    pub fn load(self, active: LaneMask, register: &mut Lanes) {
        for (index, start) in self.starts.into_iter().enumerate() {
            let half = register.half_mut(index);
            if self.are_flat {
                // SAFETY: the cell has been checked, and its alignment.
                assign_half(half, active, index, &[unsafe { C::at(start) }.get(); HALF_WARP]);
            } else {
                // SAFETY: as above, for the half-warp.
                assign_half(half, active, index, &unsafe { C::get_half(start) });
            }
        }
    }

    #[inline(always)]
    pub fn store(self, active: LaneMask, values: &Lanes) {
        let stride = if self.are_flat { 0 } else { size_of::<C>() as u64 };
        for (index, start) in self.starts.into_iter().enumerate() {
            let (values, active) = (values.half(index), active.half(index));
            if !self.are_flat && active == LaneMask::ALL.half(0) {
                // SAFETY: the cells have been checked, and their alignment.
                unsafe { C::set_half(start, values) };
            } else {
                // SAFETY: as above.
                active
                    .iter()
                    .for_each(|lane| unsafe { C::at(start + lane as u64 * stride) }.set(values[lane % HALF_WARP]));
            }
        }
    }
}
