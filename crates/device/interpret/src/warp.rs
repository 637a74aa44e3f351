//! The state of one warp: its registers, and the groups of lanes that stand at different places.

use std::cmp::Ordering;

use ptxkit_ir::{BasicBlockId, FunctionId, OriginId, Program};
use ptxkit_warp::{Cause, Fault, LaneMask, Lanes, ThreadBlock};

use crate::compiled::Answer;
use crate::group::{Group, Position, SpareGroups};
use crate::spin_budget::SpinBudget;

pub struct Warp {
    pub index: u32,
    /// The lanes that have not exited.
    pub live: LaneMask,
    #[expect(clippy::vec_box)]
    pub groups: Vec<Box<Group>>,
    pub spare: SpareGroups,
    /// Empty until the warp first runs.
    pub registers: Vec<Lanes>,
    /// The local address at which each lane's free stack starts.
    pub stack_top: Lanes,
    pub spin_budget: SpinBudget,
    /// Stands in for `registers` and `stack_top` while the warp's last lane runs solo.
    pub solo: Option<Solo>,
    /// How often that lane has yet to run before it does.
    pub warm_up: u32,
    /// The number of the program that it runs. One that has been deoptimised runs the JIT's version.
    pub code: usize,
    /// Set while its one group stands at the start of a call, or at this head of a loop, and is to be offered.
    pub offer: Option<Option<BasicBlockId>>,
    /// Set while compiled code has it, to what that is to be told next.
    pub answer: Option<Answer>,
    /// The last barrier that it came to there.
    pub barrier_origin: OriginId,
    /// The thread's state before compiled code called a function that is interpreted here.
    pub outer: Option<Box<Self>>,
    /// The function of that call.
    pub outermost: FunctionId,
    /// Whether the last lanes to end did so by returning.
    pub has_returned: bool,
}

/// Runs of a warp's last lane before its registers are packed. Most such lanes end sooner.
pub const WARM_UP: u32 = 64;

/// The registers of a warp's last lane, packed to eight bytes each.
pub struct Solo {
    pub lane: usize,
    pub registers: Vec<u64>,
    pub stack_top: u64,
}

impl Warp {
    pub fn new(index: u32) -> Self {
        Self {
            index,
            live: LaneMask::NONE,
            groups: Vec::new(),
            spare: SpareGroups::default(),
            registers: Vec::new(),
            stack_top: Lanes::default(),
            spin_budget: SpinBudget::default(),
            solo: None,
            warm_up: 0,
            code: 0,
            offer: None,
            answer: None,
            barrier_origin: OriginId(0),
            outer: None,
            outermost: FunctionId::KERNEL,
            has_returned: false,
        }
    }

    pub fn place(&mut self, block: BasicBlockId, index: u32, lanes: LaneMask) {
        let position = Position { function: FunctionId::KERNEL, block, index, first_register: 0 };
        self.groups.push(self.spare.make(lanes, &[], position));
        self.live |= lanes;
        self.spin_budget = SpinBudget::default();
        self.warm_up = if self.live.is_single() { 0 } else { WARM_UP };
    }

    pub fn has_ended(&self) -> bool {
        self.live.is_empty()
    }

    pub fn can_run(&self) -> bool {
        self.groups.iter().any(|group| group.is_ready())
    }

    /// For a group that has been taken from the warp.
    #[inline(always)]
    pub fn is_before_all_ready(&self, group: &Group) -> bool {
        self.groups.iter().all(|other| !other.is_ready() || group.path < other.path)
    }

    pub fn fault_where_waiting(&self, cause: Cause, program: &Program, block: &ThreadBlock<'_>) -> Box<Fault> {
        let group = &self.groups[0];
        group.trace(block.fault(cause, self.index, group.lanes.lowest(), group.instruction(program).origin), program)
    }

    /// Removes the earliest ready group, merged with all that have caught up with it.
    #[inline(always)]
    pub fn take_earliest(&mut self) -> Option<Box<Group>> {
        let mut earliest = self.groups.iter().position(|group| group.is_ready())?;
        let mut index = earliest + 1;
        while let Some(other) = self.groups.get(index) {
            match other.is_ready().then(|| other.path.cmp(&self.groups[earliest].path)) {
                Some(Ordering::Equal) => {
                    let other = self.groups.swap_remove(index);
                    self.groups[earliest].lanes |= other.lanes;
                    self.spare.keep(other);
                    continue;
                }
                Some(Ordering::Less) => earliest = index,
                _ => {}
            }
            index += 1;
        }
        Some(self.groups.swap_remove(earliest))
    }
}
