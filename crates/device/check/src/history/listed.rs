//! Reads that have not yet reached their cells. Most are settled before anything writes near them, and never do.

use std::ops::Range;

use ptxkit_warp::{HALF_WARP, HALVES, LaneMask, Lanes, WARP_SIZE, in_widest_vectors};

use super::{Class, Touch};
use crate::order::Times;

#[derive(Default)]
pub struct ListedReads {
    reads: Vec<Read>,
    /// Of each read in turn: with a stride, the offsets of its half-warps, and else those of its lanes.
    offsets: Vec<u32>,
    /// Reads in a row mostly have the same.
    times: Vec<Times>,
    /// No read touches a byte outside this, the last one aside.
    extent: Range<u32>,
    last_extent: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// Only where all the lanes are active. See [`Lanes::half_stride`].
    pub stride: Option<u8>,
    pub warp: u8,
    pub size: u8,
    pub lanes: LaneMask,
}

struct Read {
    shape: Shape,
    context: u32,
    times: u32,
}

impl ListedReads {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.reads.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.reads.clear();
        self.offsets.clear();
        self.times.clear();
        (self.extent, self.last_extent) = Default::default();
    }

    /// Whether another read can be listed within so many bytes.
    #[inline(always)]
    pub fn make_room(&mut self, most_bytes: usize) -> bool {
        size_of_val(&self.reads[..]) + size_of_val(&self.offsets[..]) + size_of_val(&self.times[..]) < most_bytes
            && self.reads.try_reserve(1).is_ok()
            && self.offsets.try_reserve(WARP_SIZE).is_ok()
            && self.times.try_reserve(1).is_ok()
    }

    /// For a read by a whole warp with a stride. `starts` are the offsets of its halves.
    #[inline(always)]
    pub fn push_halves(&mut self, shape: Shape, starts: [u32; HALVES], context: u32, times: Times) {
        self.offsets.extend_from_slice(&starts);
        self.push_read(shape, extent_of_halves(shape, starts), context, times);
    }

    #[inline(always)]
    pub fn push(&mut self, touch: &Touch<'_>, times: Times) {
        let shape = Shape::of(touch);
        if shape.stride.is_some() {
            return self.push_halves(shape, starts_of(touch), touch.context, times);
        }
        touch.lanes.for_each(|lane| self.offsets.push(offset_of(touch, lane)));
        self.push_read(shape, extent_of(touch), touch.context, times);
    }

    /// Whether a write or an update has to know of any.
    ///
    /// The last is dropped if the same threads have read just what they now write, as in `x[i] += 1`. Whatever races
    /// with that read races with the write, which [stands for both](Touch::updates).
    #[inline(always)]
    pub fn concern(&mut self, write: &Touch<'_>, times: &Times) -> bool {
        let (shape, extent) = (Shape::of(write), extent_of(write));
        if write.class == Class::Write
            && write.updates
            && shape.stride == Some(shape.size)
            && self.reads.last().is_some_and(|last| last.shape == shape && self.times[last.times as usize] == *times)
            && self.offsets.ends_with(&starts_of(write))
        {
            self.reads.pop();
            self.offsets.truncate(self.offsets.len() - HALVES);
            self.last_extent = 0..0;
        }
        [&self.extent, &self.last_extent].iter().any(|it| it.start < extent.end && extent.start < it.end)
    }

    /// Takes all out, oldest first.
    pub fn drain(&mut self, mut enter: impl FnMut(&Touch<'_>, Times)) {
        let mut offsets = &self.offsets[..];
        for &Read { shape: Shape { stride, warp, size, lanes }, context, times } in &self.reads {
            let count = if stride.is_some() { HALVES } else { lanes.count() as usize };
            let (own, stride) = (offsets.split_off(..count).expect("they were listed"), stride.map(u64::from));
            let addresses = &in_widest_vectors(
                #[inline(always)]
                || match stride {
                    Some(stride) => {
                        Lanes::from_fn(|lane| u64::from(own[lane / HALF_WARP]) + stride * (lane % HALF_WARP) as u64)
                    }
                    None => {
                        let mut addresses = Lanes::default();
                        lanes.iter().zip(own).for_each(|(lane, &offset)| addresses[lane] = offset.into());
                        addresses
                    }
                },
            );
            let (class, warp, size) = (Class::Read, warp.into(), size.into());
            let touch = Touch {
                class,
                warp,
                lanes,
                addresses,
                stride,
                origin: 0,
                size,
                context,
                doubts_scopes: false,
                updates: false,
            };
            enter(&touch, self.times[times as usize]);
        }
        self.clear();
    }

    #[inline(always)]
    fn push_read(&mut self, shape: Shape, extent: Range<u32>, context: u32, times: Times) {
        if self.times.last() != Some(&times) {
            self.times.push(times);
        }
        self.reads.push(Read { shape, context, times: self.times.len() as u32 - 1 });
        let earlier = std::mem::replace(&mut self.last_extent, extent);
        self.extent = match (self.extent.is_empty(), earlier.is_empty()) {
            (true, _) => earlier,
            (_, true) => self.extent.clone(),
            _ => self.extent.start.min(earlier.start)..self.extent.end.max(earlier.end),
        };
    }
}

impl Shape {
    #[inline(always)]
    fn of(&Touch { warp, lanes, size, stride, .. }: &Touch<'_>) -> Self {
        // The first lane of a half-warp may be idle, and outside the object.
        let stride = stride.filter(|_| lanes == LaneMask::ALL).map(|stride| stride as u8);
        Self { stride, warp: warp as u8, size: size as u8, lanes }
    }
}

#[inline(always)]
fn offset_of(touch: &Touch<'_>, lane: usize) -> u32 {
    touch.addresses[lane].wrapping_sub(touch.origin) as u32
}

#[inline(always)]
fn starts_of(touch: &Touch<'_>) -> [u32; HALVES] {
    [0, HALF_WARP].map(|lane| offset_of(touch, lane))
}

#[inline(always)]
fn extent_of_halves(shape: Shape, [one, other]: [u32; HALVES]) -> Range<u32> {
    let length = u32::from(shape.stride.unwrap_or(0)) * (HALF_WARP as u32 - 1) + u32::from(shape.size);
    one.min(other)..one.max(other) + length
}

#[inline(always)]
fn extent_of(touch: &Touch<'_>) -> Range<u32> {
    let shape = Shape::of(touch);
    if shape.stride.is_some() {
        return extent_of_halves(shape, starts_of(touch));
    }
    let (mut least, mut most) = (u32::MAX, 0);
    touch.lanes.for_each(|lane| (least, most) = (least.min(offset_of(touch, lane)), most.max(offset_of(touch, lane))));
    least..most + touch.size
}
