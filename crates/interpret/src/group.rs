//! Lanes that stand at the same place.

use ptxkit_ir::{BlockId, Collective, FunctionId, Instruction, Program};
use ptxkit_machine::{Fault, LaneMask};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Group {
    pub lanes: LaneMask,
    /// The calls under way, from the kernel inwards, and last the next instruction. Earlier paths compare as less.
    pub path: SmallVec<[Position; 4]>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub function: FunctionId,
    pub block: BlockId,
    pub index: u32,
    /// Where this call's registers start among the warp's. Lanes in different calls share rows, but not lanes of them.
    pub first_register: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// Has polled for long enough, and lets the other groups go first.
    Yielded,
    /// At a collective, which some of its members have yet to reach.
    Gathering(Collective, LaneMask),
    AtBarrier,
}

impl Group {
    #[inline]
    pub fn here(&self) -> Position {
        self.path[self.path.len() - 1]
    }

    #[inline]
    pub fn here_mut(&mut self) -> &mut Position {
        self.path.last_mut().expect("a group is always in the kernel, at least")
    }

    /// The instruction at which the group waits.
    #[inline]
    pub fn instruction<'a>(&self, program: &'a Program) -> &'a Instruction {
        self.here().instruction(program)
    }

    /// Adds the calls under way to a fault of this group.
    #[cold]
    pub fn trace(&self, mut fault: Box<Fault>, program: &Program) -> Box<Fault> {
        fault.callers = self.path.iter().rev().skip(1).map(|call| call.instruction(program).origin).collect();
        fault
    }

    /// Moves past the instruction at which the group waits.
    pub fn release(&mut self) {
        self.here_mut().index += 1;
        self.state = State::Ready;
    }

    pub fn split_off(&mut self, lanes: LaneMask) -> Self {
        self.lanes = self.lanes.without(lanes);
        Self { lanes, ..self.clone() }
    }
}

impl Position {
    #[inline]
    pub fn instruction(self, program: &Program) -> &Instruction {
        &program.functions[self.function].blocks[self.block].instructions[self.index as usize]
    }

    pub fn go_to(&mut self, block: BlockId) {
        (self.block, self.index) = (block, 0);
    }
}
