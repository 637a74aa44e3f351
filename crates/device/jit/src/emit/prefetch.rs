//! Fetches what a gang that runs soon is going to touch. The host's prefetcher misses that where a block walks down a
//! tile or a gang round a grid-stride loop, touching many pages in between.

use ptxkit_opt::shape::WARP_LANES;

use super::access::{Kind, Transfer};
use super::{Emitter, context};
use crate::llvm::{Type, Val};

const CACHE_LINE: usize = 64;
const BYTES_AHEAD: u64 = 256;
const STRIDES_AHEAD: u64 = 2;
/// In a function with more accesses, the host has enough misses under way without help.
const MOST_PREFETCHED: u32 = 8;

/// The numbers are LLVM's.
#[derive(Clone, Copy)]
enum CacheLevel {
    First = 3,
    Second = 2,
}

impl Emitter<'_, '_> {
    /// Later gangs mostly load the bytes after these. Stores often go elsewhere, as in a transpose, and so does a loop's
    /// next trip. Those go by how far the gang's last access here was.
    pub fn prefetch(&mut self, transfer: &Transfer, pointer: &Val, offsets: &[i64]) {
        let lane_bytes = transfer.width.bytes() as usize;
        let is_dense = offsets.windows(2).all(|pair| (1..=4 * lane_bytes as i64).contains(&(pair[1] - pair[0])));
        let Some(grid) = self
            .plan
            .grid
            .as_ref()
            .filter(|_| is_dense && self.variables.is_inline && self.variables.prefetches < MOST_PREFETCHED)
        else {
            return;
        };
        let (is_load, is_in_loop) = (transfer.kind == Kind::Load, self.body.loops_around(self.block).next().is_some());
        if grid.mapping.is_row_major && !is_in_loop || is_in_loop && self.variables.is_hoisted {
            return;
        }
        self.variables.prefetches += 1;
        let (bytes, mut leads) = (offsets[offsets.len() - 1] as u64 + lane_bytes as u64, Vec::new());
        if !is_load || is_in_loop {
            let stride = self.stride_since_last(pointer);
            leads.push((
                self.text.binary_with("mul", &stride, STRIDES_AHEAD),
                if is_load { CacheLevel::First } else { CacheLevel::Second },
            ));
        }
        if is_load {
            leads.push((Type::I64.constant(bytes.max(BYTES_AHEAD >> leads.len())), CacheLevel::Second));
        }
        for (lead, level) in leads {
            self.fetch(pointer, &lead, bytes, level);
        }
    }

    /// For a load whose lanes have turned out adjacent. Its tests are so long that few misses overlap by themselves.
    pub fn prefetch_for_next_gang(&mut self, pointer: &Val, bytes: u64) {
        if self.variables.is_inline && self.body.loops_around(self.block).next().is_some() {
            self.fetch(pointer, &Type::I64.constant(bytes.max(BYTES_AHEAD / 2)), bytes, CacheLevel::Second);
        }
    }

    fn fetch(&mut self, pointer: &Val, lead: &Val, bytes: u64, level: CacheLevel) {
        let ahead = self.text.offset(pointer, lead);
        for offset in (0..bytes).step_by(CACHE_LINE) {
            let [for_reading, level, as_data] = [0, level as u64, 1].map(|choice| Type::I32.constant(choice));
            let place = self.text.offset_by(&ahead, offset);
            self.text.intrinsic("prefetch", &[place.ty], None, &[&place, &for_reading, &level, &as_data]);
        }
    }

    fn stride_since_last(&mut self, pointer: &Val) -> Val {
        let offset =
            self.output.reserve_spill(8 * self.body.shapes.gang.threads().next_multiple_of(WARP_LANES) / self.lanes);
        let spill = context!(self.text, &self.gang.context, Type::POINTER, spill);
        let (array, gang) = (
            self.text.offset_by(&spill, offset.into()),
            self.text.binary_with("lshr", &self.gang.thread, self.lanes.ilog2().into()),
        );
        let last = self.text.element(&array, Type::I64, &gang);
        let (now, before) = (self.text.cast("ptrtoint", pointer, Type::I64), self.text.load(Type::I64, &last));
        self.text.store(&now, &last);
        self.text.binary("sub", &now, &before)
    }
}
