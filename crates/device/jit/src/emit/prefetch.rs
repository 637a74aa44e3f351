//! Fetches what a warp or block that runs soon is going to touch. The host's prefetcher misses that where a warp walks
//! down a tile or round a grid-stride loop, touching many pages in between.

use std::mem::offset_of;

use ptxkit_ir::{Access, Op};

use super::Emitter;
use super::value::{Type, Val};
use crate::run::Context;

const CACHE_LINE: usize = 64;
const BYTES_AHEAD: u32 = 128;
const STRIDES_AHEAD: u64 = 2;

/// The numbers are LLVM's.
#[derive(Clone, Copy)]
pub enum CacheLevel {
    First = 3,
    Second = 2,
}

impl Emitter<'_> {
    /// Later warps mostly load the bytes after a row. Stores often go elsewhere, as in a transpose, and so does a loop's
    /// next trip. Those go by how far the warp's last access at this site was.
    pub fn prefetch_for(&mut self, op: &Op, access: &Access, rows: &[Val], row_bytes: u32) {
        let place = access.base.reg().map(|reg| (reg, access.offset));
        if self.last_prefetch.zip(place).is_some_and(|(a, b)| a.0 == b.0 && a.1.abs_diff(b.1) < CACHE_LINE as u64) {
            return;
        }
        self.last_prefetch = place;
        let (is_load, mut leads) = (matches!(op, Op::Load { .. }), Vec::new());
        if !is_load || self.loop_depths[self.block] > 0 {
            let stride = self.stride_since_last(access, &rows[0]);
            let level = if is_load { CacheLevel::First } else { CacheLevel::Second };
            leads.push((self.text.binary_with("mul", &stride, STRIDES_AHEAD), level));
        }
        if is_load {
            let bytes = if leads.is_empty() { 2 * BYTES_AHEAD } else { BYTES_AHEAD };
            leads.push((Type::I64.constant(row_bytes.max(bytes).into()), CacheLevel::Second));
        }
        for (row, (lead, level)) in rows.iter().flat_map(|row| leads.iter().map(move |lead| (row, lead))) {
            let ahead = self.text.offset(row, lead);
            (0..row_bytes.into()).step_by(CACHE_LINE).for_each(|offset| self.prefetch(&ahead, offset, *level));
        }
    }

    pub fn prefetch(&mut self, pointer: &Val, offset: u64, level: CacheLevel) {
        let [for_reading, level, as_data] = [0, level as u64, 1].map(|choice| Type::I32.constant(choice));
        let place = self.text.offset_by(pointer, offset);
        self.text.intrinsic("prefetch", &[place.ty], None, &[&place, &for_reading, &level, &as_data]);
    }

    fn stride_since_last(&mut self, access: &Access, pointer: &Val) -> Val {
        let last_addresses = self.context(Type::POINTER, offset_of!(Context, last_addresses));
        let index = self.text.binary_with("add", &self.warp, (access.site.0 * self.rows.warps()).into());
        let last_address = self.text.element(&last_addresses, Type::I64, &index);
        let (now, before) = (self.text.cast("ptrtoint", pointer, Type::I64), self.text.load(Type::I64, &last_address));
        self.text.store(&now, &last_address);
        self.text.binary("sub", &now, &before)
    }
}
