//! Fetches what a warp or block that runs soon is going to touch. The host's prefetcher misses that where a warp walks
//! down a tile or round a grid-stride loop, touching many pages in between.

use std::mem::offset_of;

use ptxkit_ir::{Access, Op};

use super::Emitter;
use super::text::{Type, Val};
use crate::run::Context;

const CACHE_LINE: usize = 64;
const BYTES_AHEAD: u32 = 256;
const STRIDES_AHEAD: u64 = 4;

impl Emitter<'_> {
    /// Loads mostly go on with the bytes after a row. Stores often do not, as in a transpose, and a miss holds up all
    /// later ones. So they go by how far the warp's last store at this site was.
    pub fn prefetch_for(&mut self, op: &Op, access: &Access, rows: &[Val], row_bytes: u32) {
        let place = access.base.reg().map(|reg| (reg, access.offset));
        if self.last_prefetch.zip(place).is_some_and(|(a, b)| a.0 == b.0 && a.1.abs_diff(b.1) < CACHE_LINE as u64) {
            return;
        }
        self.last_prefetch = place;
        let lead = match op {
            Op::Store { .. } => {
                let stride = self.stride_since_last(access, &rows[0]);
                self.text.binary_with("mul", &stride, STRIDES_AHEAD)
            }
            _ => Type::I64.constant(row_bytes.max(BYTES_AHEAD).into()),
        };
        for row in rows {
            let ahead = self.text.offset(row, &lead);
            (0..row_bytes.into()).step_by(CACHE_LINE).for_each(|offset| self.prefetch(&ahead, offset));
        }
    }

    pub fn prefetch(&mut self, pointer: &Val, offset: u64) {
        let [for_reading, into_second_level, as_data] = [0, 2, 1].map(|choice| Type::I32.constant(choice));
        let place = self.text.offset_by(pointer, offset);
        self.text.intrinsic("prefetch", &[place.ty], None, &[&place, &for_reading, &into_second_level, &as_data]);
    }

    fn stride_since_last(&mut self, access: &Access, pointer: &Val) -> Val {
        let trails = self.context(Type::POINTER, offset_of!(Context, trails));
        let index = self.text.binary_with("add", &self.warp, (access.site.0 * self.rows.warps()).into());
        let trail = self.text.element(&trails, Type::I64, &index);
        let (now, before) = (self.text.cast("ptrtoint", pointer, Type::I64), self.text.load(Type::I64, &trail));
        self.text.store(&now, &trail);
        self.text.binary("sub", &now, &before)
    }
}
