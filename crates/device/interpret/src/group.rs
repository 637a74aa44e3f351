//! Lanes that stand at the same place.

use ptxkit_ir::{BarrierKind, BasicBlockId, Collective, FunctionId, Instruction, Op, Program, Value};
use ptxkit_warp::{Fault, LaneMask};
use smallvec::SmallVec;

/// Always boxed. Moving one whose fields have just been written would stall the host.
pub struct Group {
    pub lanes: LaneMask,
    /// The calls under way, from the kernel inwards, and last the next instruction. Earlier paths compare as less.
    pub path: SmallVec<[Position; 4]>,
    pub state: State,
    /// Whether the last barrier that it came to is a [plain one](is_plain_barrier).
    pub is_at_plain_barrier: bool,
}

/// Boxes that groups have left behind.
#[derive(Default)]
#[expect(clippy::vec_box)]
pub struct SpareGroups(Vec<Box<Group>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub function: FunctionId,
    pub block: BasicBlockId,
    pub index: u32,
    /// Where this call's registers start among the warp's. Lanes in different calls share registers, each using its own lanes.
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
    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready)
    }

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

    #[inline]
    pub fn wait_at_barrier(&mut self, barrier: &Op) {
        self.state = State::AtBarrier;
        self.is_at_plain_barrier = is_plain_barrier(barrier);
    }

    /// Moves past the instruction at which the group waits.
    #[inline]
    pub fn release(&mut self) {
        self.here_mut().index += 1;
        self.state = State::Ready;
    }
}

impl SpareGroups {
    /// A group that is ready.
    #[inline(always)]
    pub fn make(&mut self, lanes: LaneMask, callers: &[Position], here: Position) -> Box<Group> {
        let fresh =
            || Box::new(Group { lanes, path: SmallVec::new(), state: State::Ready, is_at_plain_barrier: false });
        let mut group = self.0.pop().unwrap_or_else(fresh);
        (group.lanes, group.state) = (lanes, State::Ready);
        group.path.clear();
        callers.iter().for_each(|&caller| group.path.push(caller));
        group.path.push(here);
        group
    }

    /// Takes some lanes from a group, and puts them `here` in the same call.
    #[inline(always)]
    pub fn split(&mut self, group: &mut Group, lanes: LaneMask, here: Position) -> Box<Group> {
        group.lanes = group.lanes.without(lanes);
        self.make(lanes, &group.path[..group.path.len() - 1], here)
    }

    #[inline(always)]
    pub fn keep(&mut self, group: Box<Group>) {
        self.0.push(group);
    }
}

impl Position {
    #[inline]
    pub fn instruction(self, program: &Program) -> &Instruction {
        &program.functions[self.function].blocks[self.block].instructions[self.index as usize]
    }

    #[inline]
    pub fn go_to(&mut self, block: BasicBlockId) {
        (self.block, self.index) = (block, 0);
    }
}

/// Whether the op is what `__syncthreads` makes: barrier 0, for all threads, with no result.
#[inline]
pub fn is_plain_barrier(op: &Op) -> bool {
    matches!(op, Op::Barrier { kind: BarrierKind::Wait, id: Value::ZERO, threads: None, .. })
}
