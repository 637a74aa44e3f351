//! What a thread can ask about itself.

use std::mem::offset_of;

use ptxkit_ir::{Reg, Special, Value};
use ptxkit_opt::shape::WARP_LANES;

use super::{Emitter, context};
use crate::llvm::{Text, Type, Val};
use crate::plan::Role;
use crate::runtime::Context;

/// The names of a region's parameters for its first lane's `%tid` and `%ctaid`.
pub const THREAD_INDEX: [&str; 3] = ["%tid.x", "%tid.y", "%tid.z"];
pub const BLOCK_INDEX: [&str; 3] = ["%ctaid.x", "%ctaid.y", "%ctaid.z"];

impl Emitter<'_, '_> {
    /// `None` for the registers that are seldom read.
    pub fn special(&mut self, special: Special, dst: Reg) -> Option<Val> {
        let (is_region, thread, context) =
            (matches!(self.body.role, Role::Region(_)), self.gang.thread.clone(), self.gang.context.clone());
        let block_size = self.body.shapes.gang.block_size;
        let first = match special {
            Special::ThreadIndex(axis) if self.body.shapes.of_special(special).linear().is_none() => {
                let threads = self.spread(&thread, &Vec::from_iter(0..self.lanes.into()));
                return Some(coordinate(self.text, block_size, &threads, axis));
            }
            Special::ThreadIndex(axis) if is_region => Type::I32.named(THREAD_INDEX[usize::from(axis)]),
            Special::ThreadIndex(axis) => coordinate(self.text, block_size, &thread, axis),
            Special::BlockIndex(axis) if is_region => Type::I32.named(BLOCK_INDEX[usize::from(axis)]),
            Special::BlockIndex(axis) => {
                let place = self.text.offset_by(&context, (offset_of!(Context, block) + 4 * usize::from(axis)) as u64);
                self.text.load(Type::I32, &place)
            }
            Special::GridSize(axis) => context!(self.text, &context, Type::I32, grid_size + 4 * usize::from(axis)),
            Special::Lane => self.text.binary_with("and", &thread, (WARP_LANES - 1).into()),
            Special::Warp => self.text.binary_with("lshr", &thread, WARP_LANES.ilog2().into()),
            Special::ActiveMask => self.active_word(),
            Special::Address(variable) => {
                self.output.header.variables = self.output.header.variables.max(variable.0 as usize + 1);
                let addresses = context!(self.text, &context, Type::POINTER, variables);
                self.text.load_invariant(Type::I64, &addresses, 8 * u64::from(variable.0))
            }
            Special::StackTop => self.text.load(Type::I64, &self.variables.top),
            _ => self.text.binary_with("add", &self.variables.frame, special.frame_offset()?),
        };
        // A register that is blended is a vector whatever is written to it.
        let own =
            self.body.shapes.of_special(special).linear().filter(|_| self.shape(Value::Reg(dst)).linear().is_none());
        Some(own.map_or(first.clone(), |linear| self.spread(&first, self.body.shapes.offsets(linear))))
    }
}

/// One coordinate of the thread with this number, or of a vector of them.
pub fn coordinate(text: &mut Text, block_size: [u32; 3], thread: &Val, axis: u8) -> Val {
    let (inner, outer) = block_size.split_at(axis.into());
    let steps = text.binary_with("udiv", thread, inner.iter().product::<u32>().into());
    let is_outermost = outer[1..].iter().all(|&length| length == 1);
    if is_outermost { steps } else { text.binary_with("urem", &steps, outer[0].into()) }
}
