//! The instructions of a basic block. `effects.rs` says what each does besides writing its result.

use smallvec::SmallVec;

use crate::matrix::{Fragment, MatrixProduct};
use crate::texture::{SurfacePlace, TextureLookup, TextureQuery};
use crate::{FunctionId, IntOp, Operation, OriginId, Proxy, Reg, Semantics, SiteId, SmallFloat, VariableId, Width};

#[derive(Clone, Debug, Hash)]
pub struct Instruction {
    pub op: Op,
    pub origin: OriginId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Reg(Reg),
    /// Bits, zero-extended from the width at which they are used.
    Const(u64),
}

#[derive(Clone, Debug, Hash)]
pub enum Op {
    /// Applies an operation in each lane. Arguments beyond the operation's arity are constants.
    Compute {
        operation: Operation,
        dst: Reg,
        args: [Value; 3],
    },
    /// Reads something about the thread or the launch.
    Special {
        special: Special,
        dst: Reg,
    },
    /// Reads memory, into one register for each element.
    Load {
        access: Access,
        dsts: SmallVec<[Reg; 4]>,
    },
    /// Writes memory. Where lanes store to one address, the highest wins.
    Store {
        access: Access,
        values: SmallVec<[Value; 4]>,
    },
    /// Updates memory indivisibly, lane by lane from the lowest, and gives the old value. `args` are the operand, and
    /// the replacement of a compare-and-swap.
    Atomic {
        op: AtomicOp,
        access: Access,
        dst: Option<Reg>,
        args: [Value; 2],
    },
    /// Tests beforehand whether some accesses can be made with no test of their own.
    Check(Box<Check>),
    /// Gives all the lanes that run it together what the lowest of them has. The interpreter runs each by itself.
    FirstLane {
        dst: Reg,
        value: Value,
    },
    /// Whether the predicate holds in this lane, and in all the lower ones that run it together. The interpreter runs
    /// each by itself.
    LeadingLanes {
        dst: Reg,
        predicate: Value,
        /// If this is true, so is the predicate in all those lanes. It is the same in all, and cheaper.
        is_sure: Value,
    },
    /// Orders the thread's accesses. Unless `proxy` is generic, it orders those by that proxy with generic ones.
    Fence {
        semantics: Semantics,
        proxy: Proxy,
    },
    /// Makes a group of the thread's [asynchronous accesses](Access::is_async) that are in none yet.
    AsyncCommit,
    /// Waits for the thread's groups of asynchronous accesses, apart from so many of the newest.
    AsyncWait {
        newest_groups: u32,
    },
    /// Exchanges values among the lanes in `members`, once those that have not exited are there. Operands are 32 bits
    /// wide unless the kind says otherwise.
    Collective {
        kind: Collective,
        purpose: CollectiveUse,
        members: Value,
        dst: Reg,
        args: [Value; 2],
    },
    /// Meets other warps of the thread block at barrier `id`. Without `threads`, it is for all that have not exited.
    Barrier {
        kind: BarrierKind,
        /// The program promises that all the threads come to this very instruction.
        is_aligned: bool,
        id: Value,
        threads: Option<Value>,
    },
    Call(Box<Call>),
    /// Grows the stack by a 64-bit `size`, and gives the local address of the new bytes.
    Alloca {
        dst: Reg,
        size: Value,
        align: u32,
    },
    /// Sets the stack's top to what [`Special::StackTop`] gave.
    RestoreStack {
        top: Value,
    },
    /// The thread expects to wait, so that others should have a turn.
    Sleep,
    /// Ends the launch with a fault.
    Trap,
}

/// What a thread can ask about itself. Axes count from 0 for x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    ThreadIndex(u8),
    BlockSize(u8),
    BlockIndex(u8),
    GridSize(u8),
    Lane,
    Warp,
    Multiprocessor,
    Multiprocessors,
    GridId,
    /// 1 if the launch keeps all its blocks resident, else 0.
    IsCooperative,
    DynamicSharedAddress,
    DynamicSharedSize,
    ActiveMask,
    Nanoseconds,
    Address(VariableId),
    /// The local address of this call's [`crate::Frame`].
    FrameAddress,
    /// The local address of a part of that frame, such as an inlined callee's. What is derived from the address stays
    /// within the part.
    FramePart {
        offset: u32,
        size: u32,
    },
    StackTop,
}

/// A naturally aligned access of `count` adjacent elements at `base + offset`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Access {
    pub space: Space,
    pub semantics: Semantics,
    pub proxy: Proxy,
    /// It is one end of an asynchronous copy, or the arrival that follows such copies. The program may count on it
    /// only once a wait has covered it: [`Op::AsyncWait`], or a load of the mbarrier that is marked so too. The
    /// engines read at once, and hold a store back until then.
    pub is_async: bool,
    /// It is the word around a narrower atomic, and so may reach past the end of that one's allocation.
    pub is_widened: bool,
    /// It is a load that only checks its address. Nothing uses what it reads.
    pub is_probe: bool,
    pub width: Width,
    pub count: u8,
    pub base: Value,
    /// 32 or 64 bits. The sum wraps at this width.
    pub base_width: Width,
    pub offset: i64,
    pub site: SiteId,
    pub guard: Guard,
}

/// What is known of an access's address before the access. The interpreter ignores it, and tests each one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guard {
    #[default]
    None,
    /// The sizes of the kernel's own variables show that it is good.
    Proven,
    /// It is good if the [`Check`] that gave these results has passed.
    If([Reg; 2]),
    /// It only runs once the [`Check`] that gave these results has passed.
    Passed([Reg; 2]),
}

/// A bounds check. It may fail for any reason, and on the interpreter it always does.
///
/// If it passes, then in every active lane `condition` holds and `base + offset` is a multiple of `align`. The `bytes`
/// from there, those `reach` further on and all between are in one range, which allows what `intent` says.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Check {
    pub space: Space,
    pub intent: Intent,
    pub base: Value,
    pub base_width: Width,
    pub offset: i64,
    pub bytes: u32,
    pub align: u32,
    /// A signed number of 64 bits, and a multiple of `align`.
    pub reach: Value,
    pub condition: Value,
    /// Whether it has passed, and what to add to an address to get the host's. Both are the same in all lanes.
    pub dsts: [Reg; 2],
}

/// What is to be done with some bytes. Each needs all the rights of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Intent {
    Read,
    Write,
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Generic,
    /// Constant memory too.
    Global,
    Shared,
    Local,
    /// The kernel's parameters.
    Param,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Int(IntOp),
    FloatAdd,
    /// Of each number in the word.
    HalfAdd(SmallFloat),
    /// See [`crate::mbarrier::arrive`].
    Arrive {
        drops: bool,
    },
    Increment,
    Decrement,
    Exchange,
    CompareAndSwap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Collective {
    /// The first argument as the lane named by the second has it, or 0 if that lane takes no part.
    Shuffle,
    /// The members whose predicate is true.
    Ballot,
    /// The members that have the same value, of this width.
    Match(Width),
    Reduce(IntOp),
}

/// What a program counts on when it uses a collective. The results are the same for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CollectiveUse {
    /// Only the results. A shuffle that shifts reads beyond its members as a matter of course.
    Exchange,
    /// A shuffle from a lane that it names, which has to be a member.
    Pick,
    /// The members' accesses before it come before their accesses after it, as with `__syncwarp`.
    OrdersMemory,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum BarrierKind {
    Wait,
    /// Does not wait for other warps.
    Arrive,
    /// Waits, and counts the threads whose predicate is true.
    Count {
        predicate: Value,
        dst: Reg,
    },
}

#[derive(Clone, Debug, Hash)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Value>,
    pub results: Vec<Reg>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Callee {
    Direct(FunctionId),
    Indirect(Value),
    System(SystemCall),
}

/// The functions that the driver provides, and the instructions that operations cannot spell out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SystemCall {
    Vprintf,
    AssertFail,
    Malloc,
    Free,
    /// `cudaLaunchDevice`. The kernel runs once the launching one has ended.
    Launch,
    /// The error of the thread's last launch that failed.
    LastError {
        clears: bool,
    },
    /// Whether a generic address is in constant memory, which has no window to tell it by.
    IsConstant,
    /// Every lane of the warp has to be there.
    MultiplyMatrices(MatrixProduct),
    Texture(TextureLookup),
    Surface(SurfacePlace),
    TextureQuery(TextureQuery),
}

impl Value {
    pub const ZERO: Self = Self::Const(0);

    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Const(_) => None,
        }
    }

    pub fn constant(self) -> Option<u64> {
        match self {
            Self::Reg(_) => None,
            Self::Const(bits) => Some(bits),
        }
    }
}

impl Op {
    pub fn moving(dst: Reg, value: Value, width: Width) -> Self {
        Self::Compute { operation: Operation::Move(width), dst, args: [value, Value::ZERO, Value::ZERO] }
    }

    #[inline]
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load { access, .. } | Self::Store { access, .. } | Self::Atomic { access, .. } => Some(access),
            _ => None,
        }
    }

    /// What its access does, if it has one.
    pub fn intent(&self) -> Option<Intent> {
        match self {
            Self::Load { .. } => Some(Intent::Read),
            Self::Store { .. } => Some(Intent::Write),
            Self::Atomic { .. } => Some(Intent::Update),
            _ => None,
        }
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load { access, .. } | Self::Store { access, .. } | Self::Atomic { access, .. } => Some(access),
            _ => None,
        }
    }
}

impl SystemCall {
    /// The widths of the arguments and the results. `None` if a module declares them, as it does for `vprintf`.
    pub fn signature(self) -> Option<(Vec<Width>, Vec<Width>)> {
        use Width::{B32, B64, Pred};
        let object_and = |words: usize| [B64].into_iter().chain(vec![B32; words]).collect();
        Some(match self {
            Self::Vprintf | Self::AssertFail | Self::Malloc | Self::Free => return None,
            Self::Launch | Self::LastError { .. } => return None,
            Self::IsConstant | Self::TextureQuery(TextureQuery::IsMarked { .. }) => (vec![B64], vec![Pred]),
            Self::MultiplyMatrices(MatrixProduct { a, b, c, d, sparsity_selector, .. }) => {
                let widths = |it: Fragment| vec![it.element.register_width(); it.registers() as usize];
                ([a, b, c].into_iter().flat_map(widths).chain(sparsity_selector.map(|_| B32)).collect(), widths(d))
            }
            Self::Texture(lookup) => (object_and(7 + 3 * lookup.level.operands()), vec![B32; 4]),
            Self::Surface(_) => (object_and(4), vec![B64]),
            Self::TextureQuery(_) => (object_and(1), vec![B32]),
        })
    }
}

impl Special {
    pub fn axis(self) -> Option<u8> {
        use Special::*;
        if let ThreadIndex(axis) | BlockSize(axis) | BlockIndex(axis) | GridSize(axis) = self {
            Some(axis)
        } else {
            None
        }
    }

    /// How far into its call's frame it points, if it does.
    pub fn frame_offset(self) -> Option<u64> {
        match self {
            Self::FrameAddress => Some(0),
            Self::FramePart { offset, .. } => Some(offset.into()),
            _ => None,
        }
    }

    /// Whether a thread can read it at any time, with no other lane, and always get the same.
    pub fn is_fixed(self) -> bool {
        use Special::*;
        matches!(self, ThreadIndex(_) | BlockIndex(_) | GridSize(_) | Lane | Warp | Address(_))
    }

    pub fn width(self) -> Width {
        match self {
            Self::GridId | Self::Nanoseconds | Self::Address(_) => Width::B64,
            Self::DynamicSharedAddress | Self::FrameAddress | Self::FramePart { .. } | Self::StackTop => Width::B64,
            _ => Width::B32,
        }
    }
}

impl Guard {
    /// The results of its check, if it has one.
    pub fn results(self) -> Option<[Reg; 2]> {
        match self {
            Self::None | Self::Proven => None,
            Self::If(results) | Self::Passed(results) => Some(results),
        }
    }
}

impl Access {
    /// Its offset among the kernel's parameters, if it is a constant one that lies within `parameter_bytes`.
    pub fn parameter_offset(&self, parameter_bytes: u64) -> Option<u64> {
        let offset = self.base.constant().filter(|_| self.space == Space::Param)?.checked_add_signed(self.offset)?;
        let size = u64::from(self.size());
        (offset.is_multiple_of(size) && offset.checked_add(size)? <= parameter_bytes).then_some(offset)
    }

    #[inline]
    pub fn size(&self) -> u32 {
        self.width.bytes() * u32::from(self.count)
    }

    /// Whether it is a vector that another core must never see in part. PTX promises that only for each element, but
    /// CUB's scans count on it, and pass a flag and its value as one such vector.
    #[inline]
    pub fn is_indivisible_vector(&self) -> bool {
        self.count > 1
            && !self.semantics.is_weak()
            && !self.is_probe
            && self.size() <= 16
            && matches!(self.space, Space::Global | Space::Generic)
    }

    #[inline]
    pub fn element_offsets(&self) -> impl Iterator<Item = u64> + use<> {
        let size = u64::from(self.width.bytes());
        (0..u64::from(self.count)).map(move |index| index * size)
    }
}
