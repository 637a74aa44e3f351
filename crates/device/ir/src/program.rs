//! A kernel and all that it can call.

use ptxkit_target::Arch;
use rustc_hash::FxHashMap;

use crate::{
    BasicBlockId, CallSiteId, FunctionId, IdVec, Instruction, Location, Op, Origin, OriginId, Reg, SourcePosition,
    Width,
};

/// Every frame on a thread's stack starts at a multiple of this, at least.
pub const FRAME_ALIGN: u32 = 16;

#[derive(Clone, Debug)]
pub struct Program {
    /// The kernel is [`FunctionId::KERNEL`].
    pub functions: IdVec<FunctionId, Function>,
    /// What an indirect call may reach, by address.
    pub callable: FxHashMap<u64, FunctionId>,
    pub origins: IdVec<OriginId, Origin>,
    pub call_sites: IdVec<CallSiteId, Location>,
    /// The paths of the source files that positions name.
    pub files: FxHashMap<u32, String>,
    pub site_count: u32,
    /// In the order of their addresses.
    pub shared_variables: Vec<SharedVariable>,
    /// The architecture that the code was written for.
    pub target: Arch,
    pub info: KernelInfo,
}

/// What a driver must know to launch a kernel.
#[derive(Clone, Debug, Default, Hash)]
pub struct KernelInfo {
    pub parameters: Vec<Parameter>,
    pub parameter_bytes: u32,
    pub static_shared_bytes: u32,
    /// The bytes of the red zones around the shared variables, if the kernel has those.
    pub shared_padding: u32,
    pub uses_dynamic_shared: bool,
    /// The stack that the deepest chain of calls needs, not counting recursion and `alloca`.
    pub local_bytes: u32,
    /// Whether recursion or `alloca` can take the stack beyond `local_bytes`.
    pub has_dynamic_stack: bool,
    /// From `.maxntid`.
    pub max_threads: Option<u32>,
    /// From `.reqntid`.
    pub required_block: Option<[u32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub offset: u32,
    pub size: u32,
}

/// A `.shared` variable of a fixed size, and the address that the kernel has it at.
#[derive(Clone, Debug, Hash)]
pub struct SharedVariable {
    pub name: String,
    pub address: u32,
    pub size: u32,
}

/// A kernel or a device function. Parameters and results travel in registers, eight bytes to each.
#[derive(Clone, Debug, Default, Hash)]
pub struct Function {
    pub name: String,
    pub registers: IdVec<Reg, Width>,
    pub parameters: Vec<Reg>,
    pub results: Vec<Reg>,
    /// Registers that may be read before they are written. They start as zero, and the others as anything.
    pub zeroed: Vec<Reg>,
    /// The function's `.local` variables.
    pub frame: Frame,
    pub blocks: IdVec<BasicBlockId, BasicBlock>,
    /// See [`crate::waiting_latches`].
    pub waiting_latches: Vec<BasicBlockId>,
}

/// A call's part of the stack, which grows upwards in the local state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug, Hash)]
pub struct BasicBlock {
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(BasicBlockId),
    Branch {
        condition: Reg,
        then: BasicBlockId,
        otherwise: BasicBlockId,
    },
    Return,
    /// Ends the thread, from any depth of calls.
    Exit,
}

/// The bytes that an `alloca` leaves unused on each side, in a kernel that has red zones.
pub fn alloca_red_zone(align: u32) -> u64 {
    align.max(256).into()
}

impl Program {
    /// A program that has no functions yet.
    pub fn new(target: Arch) -> Self {
        let (functions, callable, origins, call_sites, files, site_count, shared_variables, info) = Default::default();
        Self { functions, callable, origins, call_sites, files, site_count, shared_variables, target, info }
    }

    /// A copy with other functions.
    pub fn with_functions(&self, functions: IdVec<FunctionId, Function>) -> Self {
        let Self { callable, origins, call_sites, files, shared_variables, info, .. } = self;
        let (callable, origins, call_sites, files) =
            (callable.clone(), origins.clone(), call_sites.clone(), files.clone());
        let (shared_variables, info) = (shared_variables.clone(), info.clone());
        Self { functions, callable, origins, call_sites, files, shared_variables, info, ..*self }
    }

    pub fn kernel(&self) -> &Function {
        &self.functions[FunctionId::KERNEL]
    }

    /// The known positions of an instruction and of the calls that it was inlined at, innermost first.
    pub fn positions(&self, origin: OriginId) -> impl Iterator<Item = SourcePosition> + Clone {
        let outer = |location: &Location| Some(self.call_sites[location.inlined_at?]);
        std::iter::successors(Some(self.origins[origin].location), outer).filter_map(|location| location.position)
    }
}

impl KernelInfo {
    pub fn dynamic_shared_address(&self) -> u32 {
        self.static_shared_bytes + self.shared_padding
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self { size: 0, align: FRAME_ALIGN }
    }
}

impl Function {
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = &Op> + Clone {
        self.blocks.iter().flat_map(|block| &block.instructions).map(|instruction| &instruction.op)
    }

    pub fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        self.blocks.iter_mut().flat_map(|block| &mut block.instructions).map(|instruction| &mut instruction.op)
    }

    /// Marks the registers that `rule` gives for each op, until it gives no new ones.
    pub fn spread<'a>(
        &self,
        ops: impl Iterator<Item = &'a Op> + Clone,
        mut rule: impl FnMut(&Op, &IdVec<Reg, bool>) -> Vec<Reg>,
    ) -> IdVec<Reg, bool> {
        let mut marked = self.registers.table(false);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for op in ops.clone() {
                for reg in rule(op, &marked) {
                    has_changed |= !std::mem::replace(&mut marked[reg], true);
                }
            }
        }
        marked
    }

    /// How many loops each block is in, once the blocks are in order.
    pub fn loop_depths(&self) -> IdVec<BasicBlockId, u32> {
        let mut depths = self.blocks.table(0);
        for (latch, block) in self.blocks.entries() {
            for head in block.terminator.successors() {
                (head.0..=latch.0).for_each(|inside| depths[BasicBlockId(inside)] += 1);
            }
        }
        depths
    }

    /// How often each register is read, the results counting once.
    pub fn read_counts(&self) -> IdVec<Reg, u32> {
        let mut counts = self.registers.table(0);
        let conditions = self.blocks.iter().filter_map(|block| block.terminator.condition());
        for reg in self.ops().flat_map(Op::reads).chain(conditions).chain(self.results.iter().copied()) {
            counts[reg] += 1;
        }
        counts
    }

    /// How often each register is written, the parameters counting once.
    pub fn write_counts(&self) -> IdVec<Reg, u32> {
        let mut counts = self.registers.table(0);
        for &reg in self.ops().flat_map(Op::writes).chain(&self.parameters) {
            counts[reg] += 1;
        }
        counts
    }
}

impl BasicBlock {
    pub fn empty(terminator: Terminator) -> Self {
        Self { instructions: Vec::new(), terminator }
    }

    /// Whether it does nothing but return or exit.
    pub fn is_bare_end(&self) -> bool {
        self.instructions.is_empty() && self.terminator.successors().next().is_none()
    }
}

impl Terminator {
    pub fn successors(self) -> impl Iterator<Item = BasicBlockId> + Clone {
        let targets = match self {
            Self::Jump(target) => [Some(target), None],
            Self::Branch { then, otherwise, .. } => [Some(then), Some(otherwise)],
            Self::Return | Self::Exit => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn retarget(&mut self, mut new_target: impl FnMut(BasicBlockId) -> BasicBlockId) {
        match self {
            Self::Jump(target) => *target = new_target(*target),
            Self::Branch { then, otherwise, .. } => (*then, *otherwise) = (new_target(*then), new_target(*otherwise)),
            Self::Return | Self::Exit => {}
        }
    }

    pub fn condition(self) -> Option<Reg> {
        match self {
            Self::Branch { condition, .. } => Some(condition),
            _ => None,
        }
    }
}
