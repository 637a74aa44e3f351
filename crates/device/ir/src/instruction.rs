//! What a block is made of.

use smallvec::SmallVec;

use crate::matrix::MatrixProduct;
use crate::texture::{SurfacePlace, TextureLookup, TextureQuery};
use crate::{FunctionId, IntOp, Operation, OriginId, Reg, SiteId, SmallFloat, VariableId, Width};

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub enum Op {
    /// Arguments beyond the operation's arity are constants.
    Compute {
        operation: Operation,
        dst: Reg,
        args: [Value; 3],
    },
    Special {
        special: Special,
        dst: Reg,
    },
    /// One register for each element.
    Load {
        access: Access,
        dsts: SmallVec<[Reg; 4]>,
    },
    /// Where lanes store to one address, the highest wins.
    Store {
        access: Access,
        values: SmallVec<[Value; 4]>,
    },
    /// Lanes take their turns from the lowest. `args` are the operand, and the replacement of a compare-and-swap.
    Atomic {
        op: AtomicOp,
        access: Access,
        dst: Option<Reg>,
        args: [Value; 2],
    },
    Fence,
    /// Waits for the lanes in `members` that have not exited. Everything here is 32 bits wide unless it says so.
    Collective {
        kind: Collective,
        members: Value,
        dst: Reg,
        args: [Value; 2],
    },
    /// Without `threads`, the barrier is for every thread that has not exited.
    Barrier {
        kind: BarrierKind,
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
    StackTop,
}

/// A naturally aligned access of `count` adjacent elements at `base + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub space: Space,
    pub order: Order,
    pub width: Width,
    pub count: u8,
    pub base: Value,
    /// 32 or 64 bits. The sum wraps at this width.
    pub base_width: Width,
    pub offset: i64,
    pub site: SiteId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    /// Constant memory too.
    Global,
    Shared,
    Local,
    /// The kernel's parameters.
    Param,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Weak,
    /// Volatile too: another thread may be waited for through it.
    Relaxed,
    /// Acquires or releases.
    Synchronizing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    /// The first argument as the lane named by the second has it, or 0 if that lane takes no part.
    Shuffle,
    /// The members whose predicate is true.
    Ballot,
    /// The members that have the same value, of this width.
    Match(Width),
    Reduce(IntOp),
}

#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Value>,
    pub results: Vec<Reg>,
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Direct(FunctionId),
    Indirect(Value),
    System(SystemCall),
}

/// The functions that the driver provides, and the instructions that operations cannot spell out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemCall {
    Vprintf,
    AssertFail,
    Malloc,
    Free,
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

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load { access, .. } | Self::Store { access, .. } | Self::Atomic { access, .. } => Some(access),
            _ => None,
        }
    }

    /// Whether it is a call other than to the system.
    #[inline]
    pub fn enters_function(&self) -> bool {
        matches!(self, Self::Call(call) if !matches!(call.callee, Callee::System(_)))
    }

    #[inline]
    pub fn uses_stack_top(&self) -> bool {
        matches!(
            self,
            Self::Alloca { .. } | Self::RestoreStack { .. } | Self::Special { special: Special::StackTop, .. }
        )
    }

    /// Whether a loop could use this to watch for what another thread does.
    #[inline]
    pub fn polls(&self) -> bool {
        match self {
            Self::Load { access, .. } => access.order > Order::Weak,
            Self::Atomic { dst, .. } => dst.is_some(),
            _ => matches!(self, Self::Fence | Self::Sleep),
        }
    }
}

impl Special {
    /// Whether it is among those that a thread can ask for at any time, alone, and always get the same.
    pub fn is_fixed(self) -> bool {
        use Special::*;
        matches!(self, ThreadIndex(_) | BlockIndex(_) | GridSize(_) | Lane | Warp | Address(_))
    }

    pub fn width(self) -> Width {
        match self {
            Self::GridId | Self::Nanoseconds | Self::Address(_) => Width::B64,
            Self::DynamicSharedAddress | Self::FrameAddress | Self::StackTop => Width::B64,
            _ => Width::B32,
        }
    }
}

impl Access {
    /// Where it lies among so many bytes of parameters, if it is sure to be a good access to them.
    pub fn parameter_offset(&self, parameter_bytes: u64) -> Option<u64> {
        let offset = self.base.constant().filter(|_| self.space == Space::Param)?.checked_add_signed(self.offset)?;
        let size = u64::from(self.size());
        (offset.is_multiple_of(size) && offset.checked_add(size)? <= parameter_bytes).then_some(offset)
    }

    #[inline]
    pub fn size(&self) -> u32 {
        self.width.bytes() * u32::from(self.count)
    }

    #[inline]
    pub fn element_offsets(&self) -> impl Iterator<Item = u64> + use<> {
        let size = u64::from(self.width.bytes());
        (0..u64::from(self.count)).map(move |index| index * size)
    }
}
