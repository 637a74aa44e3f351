//! Accesses whose lanes lie next to each other, or nearly so. Each row is one wide load or store, and a shuffle.

use ptxkit_ir::{Access, Op};

use super::Emitter;
use super::value::{Type, Val};
use crate::rows::LANES;

/// Up to this many elements from lane to lane, one wide access and a shuffle beat a gather.
const MAX_STEP: i64 = 4;

impl Emitter<'_> {
    /// `step` is the number of elements from one lane to the next.
    pub fn suits_rows(&self, op: &Op, access: &Access, step: i64) -> bool {
        let (vectors, count) = (self.analysis.vectors, access.count.into());
        let is_cheap = match op {
            _ if vectors.has_mask_registers() => true,
            Op::Store { .. } if step != count => false,
            _ => self.has_all_lanes || vectors.has_masked_moves(access.width),
        };
        is_cheap && (1..=MAX_STEP.max(count)).contains(&step)
    }

    /// Takes the place of each row's first lane, and gives a vector for each element.
    pub fn load_rows(&mut self, starts: &[Val], step: u32, access: &Access) -> Vec<Val> {
        let rows: Vec<Val> = (0..).zip(starts).map(|(row, start)| self.load_row(row, start, step, access)).collect();
        let all = self.text.concatenate(&rows);
        (0..access.count.into()).map(|k: u32| self.text.pick(&all, (0..LANES).map(|lane| lane * step + k))).collect()
    }

    fn load_row(&mut self, row: u32, start: &Val, step: u32, access: &Access) -> Val {
        let (length, element) = (self.rows.length * step, Type::of(access.width));
        if self.has_all_lanes && !self.analysis.vectors.has_mask_registers() {
            // What lies between two lanes is in their range too, but what follows the last may not be.
            let reach = length - step + u32::from(access.count);
            let elements = self.text.load(element.times(reach), start);
            return self.text.pick(&elements, (0..length).map(|index| index.min(reach)));
        }
        let (ty, align) = (element.times(length), Type::I32.constant(access.width.bytes().into()));
        let mask = self.row_mask(row, step, access.count);
        self.text.intrinsic("masked.load", &[ty, start.ty], Some(ty), &[start, &align, &mask, &ty.zero()])
    }

    pub fn store_rows(&mut self, starts: &[Val], step: u32, vectors: &[Val], access: &Access) {
        let (length, last) = (self.rows.length * step, u32::from(access.count) - 1);
        let source = |index: u32| (index % step).min(last) * LANES + index / step;
        let (all, align) = (self.text.concatenate(vectors), Type::I32.constant(access.width.bytes().into()));
        for (row, start) in (0..).zip(starts) {
            let elements = self.text.pick(&all, (row * length..(row + 1) * length).map(source));
            let mask = self.row_mask(row, step, access.count);
            self.text.intrinsic("masked.store", &[elements.ty, start.ty], None, &[&elements, start, &align, &mask]);
        }
    }

    /// Which of a row's elements are accessed: the first `count` of every `step`, for the active lanes.
    fn row_mask(&mut self, row: u32, step: u32, count: u8) -> Val {
        let (active, length) = (self.active_lanes(), self.rows.length);
        let lanes = (0..length * step)
            .map(|index| if index % step < count.into() { row * length + index / step } else { LANES });
        self.text.shuffle(&active, &active.ty.zero(), lanes)
    }
}
