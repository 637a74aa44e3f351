//! Runs code that takes whole thread blocks to their ends.

use std::ops::Range;

use ptxkit_warp::{Fault, ThreadBlock, coordinates};

use super::fiber::{Fiber, Report, Stack};
use super::server::{Session, trace};
use crate::Compiled;

/// One unit on one core, for one launch.
pub struct GridRunner<'a> {
    session: Session<'a>,
    /// `None` after a fault.
    fiber: Option<Fiber>,
}

impl<'a> GridRunner<'a> {
    /// `None` if the host has no memory for it.
    ///
    /// # Panics
    /// Unless the unit [runs grids](Compiled::runs_grids), and the block is one of the kernel and the size that were compiled.
    pub fn new(unit: &'a Compiled, block: &mut ThreadBlock<'a>) -> Option<Self> {
        assert!(unit.runs_grids());
        block.start(0, unit.compiler.program.site_count);
        let fiber = Fiber::new(Stack::for_unit(&unit.library.header, block.grid, &mut Vec::new())?);
        Some(Self { session: Session::new(unit, block)?, fiber: Some(fiber) })
    }

    pub fn is_for(&mut self, unit: &Compiled) -> bool {
        std::ptr::eq(self.session.server().unit, unit)
    }

    /// Runs the blocks with these numbers, as few rectangles as can be.
    ///
    /// # Panics
    /// If `block` is another than it was made for, or if it has faulted before.
    pub fn run(&mut self, block: &mut ThreadBlock<'a>, mut numbers: Range<u64>) -> Result<(), Box<Fault>> {
        assert!(self.session.is_for(block));
        let (mut fiber, size @ [width, height, _]) =
            (self.fiber.take().expect("a runner ends with its fault"), block.grid.size);
        while !numbers.is_empty() {
            let (first @ [x, y, _], left) = (coordinates(numbers.start, size), numbers.end - numbers.start);
            let rows = if x == 0 { (left / u64::from(width)).clamp(1, (height - y).into()) } else { 1 };
            let columns = left.min((width - x).into());
            let context = self.session.server().context();
            (context.first_block, context.block, context.end_block) =
                (first, first, [x + columns as u32, y + rows as u32]);
            let order = self.session.entry(0, 0, 0, fiber.calls);
            // SAFETY: the block is the session's, and the order its entry.
            match unsafe { self.session.resume(&mut fiber, order, block) } {
                Ok(Report::Returned { .. }) => numbers.start += rows * columns,
                Ok(_) => unreachable!("code for a grid never stops, and its stack has room for it"),
                // SAFETY: the unit was given the list's start, and has not returned.
                Err(fault) => return Err(trace(fault, unsafe { fiber.callers(fiber.calls) })),
            }
        }
        self.fiber = Some(fiber);
        Ok(())
    }
}
