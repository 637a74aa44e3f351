//! What a tool sees of a running block.

use ptxkit_ir::{Instruction, Program, Value};
use ptxkit_warp::{Cause, LaneMask, Lanes, WARP_SIZE};

use crate::group::{Group, Position, State};
use crate::warp::Warp;

/// Is told of each op of one thread block that is not [pure](ptxkit_ir::Effects::is_pure), or a load of the kernel's
/// parameters.
pub trait Observer {
    /// Picks the warp that has this place in a round of turns.
    fn warp_at(&mut self, place: usize) -> usize {
        place
    }
    /// Called before any op but a collective or a barrier. Gives the lanes that are to carry it out; the others get
    /// zeros.
    fn before(&mut self, _instruction: &Instruction, threads: &Threads<'_>) -> Result<LaneMask, Cause> {
        Ok(threads.lanes)
    }
    /// Called after such an op, unless it calls a function.
    fn after(&mut self, _instruction: &Instruction, _threads: &Threads<'_>) {}
    /// Called before these lanes carry out a collective together.
    fn gathered(&mut self, _parts: &[Threads<'_>]) {}
    /// Called when all the live lanes of a warp have come to a barrier.
    fn arrived(&mut self, _barrier: usize, _parts: &[Threads<'_>]) {}
    /// Called when a barrier lets its warps go. Bit `n` of `waiting_warps` stands for warp `n`.
    fn released(&mut self, _barrier: usize, _waiting_warps: u32) {}
    fn exited(&mut self, _warp: u32, _lanes: LaneMask) {}
    /// Called when these lanes have polled for long enough, and others of their warp go first.
    fn overtaken(&mut self, _threads: &Threads<'_>) {}
}

/// Lanes that stand at the same place.
#[derive(Clone, Copy)]
pub struct Threads<'a> {
    pub warp: u32,
    pub lanes: LaneMask,
    pub state: State,
    /// The calls under way, from the kernel inwards, and last where the lanes stand.
    pub path: &'a [Position],
    /// Those of the innermost call.
    pub registers: &'a [Lanes],
    /// The local address at which each lane's free stack starts.
    pub stack_top: &'a Lanes,
}

impl Threads<'_> {
    #[inline]
    pub fn here(&self) -> Position {
        self.path[self.path.len() - 1]
    }

    /// Not for lanes that are ready to run, which may stand at the end of a block.
    #[inline]
    pub fn instruction<'p>(&self, program: &'p Program) -> &'p Instruction {
        self.here().instruction(program)
    }

    #[inline]
    pub fn read(&self, value: Value, lane: usize) -> u64 {
        Lanes::one_of(value, self.registers, lane)
    }

    /// A lane's number within the block.
    #[inline]
    pub fn thread(&self, lane: usize) -> u32 {
        self.warp * WARP_SIZE as u32 + lane as u32
    }
}

impl Warp {
    #[inline(always)]
    pub fn view<'a>(&'a self, group: &'a Group) -> Threads<'a> {
        Threads {
            warp: self.index,
            lanes: group.lanes,
            state: group.state,
            path: &group.path,
            registers: &self.registers[group.here().first_register as usize..],
            stack_top: &self.stack_top,
        }
    }
}
