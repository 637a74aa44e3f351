//! Joins the interpreter's scheduler to a kernel's compiled code, for the warps of one thread block.

use ptxkit_interpret::{Answer, Compiled, Entrance, Event, Place};
use ptxkit_ir::OriginId;
use ptxkit_jit::WarpRunner;
use ptxkit_warp::{Fault, ThreadBlock};

use crate::tiers::Variant;

pub struct Takeover<'a> {
    variant: &'a Variant,
    runner: WarpRunner<'a>,
}

impl<'a> Takeover<'a> {
    pub fn new(variant: &'a Variant) -> Self {
        Self { variant, runner: WarpRunner::default() }
    }
}

impl<'a> Compiled<'a> for Takeover<'a> {
    fn is_ready(&mut self, place: Place<'a>, ticks: u32) -> bool {
        self.variant.entrance(place, ticks).is_some()
    }

    fn enter(
        &mut self,
        place: Place<'a>,
        entrance: &Entrance<'_>,
        block: &mut ThreadBlock<'a>,
    ) -> Result<Event<'a>, Box<Fault>> {
        self.runner.enter(self.variant.entrance(place, 0).expect("the place is ready"), entrance, block)
    }

    fn resume(&mut self, warp: u32, answer: Answer, block: &mut ThreadBlock<'a>) -> Result<Event<'a>, Box<Fault>> {
        self.runner.resume(warp, answer, block)
    }

    fn unwind(&mut self, warp: u32) -> Vec<OriginId> {
        self.runner.unwind(warp)
    }

    fn abandon(&mut self, warp: u32) {
        self.runner.abandon(warp);
    }
}
