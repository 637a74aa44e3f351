//! What a thread can ask about itself.

use std::mem::offset_of;

use ptxkit_ir::Special;

use super::Emitter;
use super::round::BLOCK_X;
use super::shaped::Shaped;
use super::value::{Type, Val};
use crate::analysis::Shape;
use crate::rows::LANES;
use crate::run::Context;

impl Emitter<'_> {
    /// The number within its block of the thread in each lane.
    pub fn thread_numbers(&mut self) -> Val {
        let first = self.text.binary_with("mul", &self.warp, LANES.into());
        let firsts = self.text.splat(&first, LANES);
        self.text.binary("add", &firsts, &Type::I32.list(0..LANES.into()))
    }

    /// `None` for the registers that are seldom read.
    pub fn special(&mut self, special: Special, shape: Shape) -> Option<Shaped> {
        let row_starts =
            |count: usize| (0..count as u64).map(|row| row * u64::from(self.rows.length)).collect::<Vec<_>>();
        let row_starts = row_starts(shape.linear().map_or(0, |linear| linear.base_count(self.rows)));
        let parts = match special {
            Special::ThreadIndex(axis) if let Some(thread) = self.lone_thread() => vec![self.coordinate(&thread, axis)],
            Special::Lane if let Some(lane) = &self.lane => vec![lane.number.clone()],
            Special::ThreadIndex(axis) if shape == Shape::Varying => {
                let threads = self.thread_numbers();
                vec![self.coordinate(&threads, axis)]
            }
            Special::ThreadIndex(axis) => {
                let first = self.text.binary_with("mul", &self.warp, LANES.into());
                let threads: Vec<Val> =
                    row_starts.into_iter().map(|start| self.text.binary_with("add", &first, start)).collect();
                threads.iter().map(|thread| self.coordinate(thread, axis)).collect()
            }
            Special::Lane => row_starts.into_iter().map(|start| Type::I32.constant(start)).collect(),
            Special::Warp => vec![self.warp.clone()],
            Special::ActiveMask => vec![self.active.clone()],
            Special::BlockIndex(0) => vec![self.get(BLOCK_X)],
            Special::BlockIndex(axis) => {
                vec![self.context(Type::I32, offset_of!(Context, first_block) + 4 * usize::from(axis))]
            }
            Special::GridSize(axis) => {
                vec![self.context(Type::I32, offset_of!(Context, grid_size) + 4 * usize::from(axis))]
            }
            Special::Address(variable) => {
                let addresses = self.context(Type::POINTER, offset_of!(Context, variables));
                vec![self.text.load_invariant(Type::I64, &addresses, 8 * u64::from(variable.0))]
            }
            _ => return None,
        };
        Some(Shaped::new(shape, parts))
    }

    fn coordinate(&mut self, thread: &Val, axis: u8) -> Val {
        let (inner, outer) = self.rows.block_size.split_at(axis.into());
        let steps = self.text.binary_with("udiv", thread, inner.iter().product::<u32>().into());
        let is_outermost = outer[1..].iter().all(|&length| length == 1);
        if is_outermost { steps } else { self.text.binary_with("urem", &steps, outer[0].into()) }
    }
}
