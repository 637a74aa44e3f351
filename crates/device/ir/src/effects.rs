//! What each op does besides writing its result. The passes, the engines and the checker all ask here.

use crate::{Callee, Op, Space, Special, SystemCall};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    pub control: Control,
    /// It neither faults nor does anything that another thread or the host can see, so it is dead if its results are.
    pub is_pure: bool,
    pub reads_memory: bool,
    pub writes_memory: bool,
    /// A loop could use it to watch for what another thread does.
    pub polls: bool,
    /// A weak load that follows it may see new values, so that every load in its loop counts as a poll.
    pub refreshes_loads: bool,
    /// The thread expects to wait for long.
    pub sleeps: bool,
    /// It adds to the thread's pending copies, or may complete some.
    pub touches_copies: bool,
}

/// What an engine needs, besides the active lanes' registers and memory, to carry out an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Nothing: the lanes do it where they stand, and go on.
    InPlace,
    /// Other lanes of the warp, which may have yet to come.
    Collective,
    /// Other warps of the thread block.
    Barrier,
    /// Another function's registers and frame.
    Call,
    /// The address of this call's frame.
    Frame,
    /// The top of the thread's stack.
    Stack,
}

impl Effects {
    const OPAQUE: Self = Self {
        control: Control::InPlace,
        is_pure: false,
        reads_memory: false,
        writes_memory: false,
        polls: false,
        refreshes_loads: false,
        sleeps: false,
        touches_copies: false,
    };
    const PURE: Self = Self { is_pure: true, ..Self::OPAQUE };
    const READ: Self = Self { reads_memory: true, ..Self::OPAQUE };
    const WRITE: Self = Self { writes_memory: true, ..Self::OPAQUE };
    const UPDATE: Self = Self { writes_memory: true, ..Self::READ };
}

impl Op {
    /// Whether it calls a function of the program, and not the system.
    #[inline]
    pub fn enters_function(&self) -> bool {
        self.effects().control == Control::Call
    }

    /// No arm is a wildcard, so a new op does not compile until it has stated its effects.
    #[inline(always)]
    pub fn effects(&self) -> Effects {
        use Special::*;
        match self {
            Self::Compute { .. } | Self::Check(_) => Effects::PURE,
            Self::Special { special, .. } => match special {
                FrameAddress | FramePart { .. } => Effects { control: Control::Frame, ..Effects::PURE },
                StackTop => Effects { control: Control::Stack, ..Effects::PURE },
                ThreadIndex(_) | BlockSize(_) | BlockIndex(_) | GridSize(_) | Lane | Warp | Multiprocessor
                | Multiprocessors | GridId | IsCooperative | DynamicSharedAddress | DynamicSharedSize | ActiveMask
                | Nanoseconds | Address(_) => Effects::PURE,
            },
            Self::Load { access, .. } => Effects {
                // A kernel's parameters never change. Any other load may fault, and must do so on both engines.
                is_pure: access.space == Space::Param && access.semantics.is_weak() && access.base.reg().is_none(),
                polls: !access.semantics.is_weak(),
                touches_copies: access.is_async && !access.semantics.is_weak(),
                ..Effects::READ
            },
            Self::Store { access, .. } => Effects { touches_copies: access.is_async, ..Effects::WRITE },
            Self::Atomic { dst, access, .. } => {
                Effects { polls: dst.is_some(), touches_copies: access.is_async, ..Effects::UPDATE }
            }
            Self::Fence { .. } => Effects { polls: true, refreshes_loads: true, ..Effects::OPAQUE },
            Self::AsyncCommit => Effects { touches_copies: true, ..Effects::OPAQUE },
            Self::AsyncWait { .. } => Effects { touches_copies: true, ..Effects::WRITE },
            Self::Trap | Self::FirstLane { .. } | Self::LeadingLanes { .. } => Effects::OPAQUE,
            Self::Collective { .. } => Effects { control: Control::Collective, ..Effects::OPAQUE },
            Self::Barrier { .. } => Effects { control: Control::Barrier, ..Effects::OPAQUE },
            Self::Call(call) => match call.callee {
                Callee::Direct(_) | Callee::Indirect(_) => {
                    Effects { control: Control::Call, refreshes_loads: true, ..Effects::UPDATE }
                }
                Callee::System(SystemCall::Malloc | SystemCall::Free) => Effects::UPDATE,
                Callee::System(SystemCall::Launch | SystemCall::LastError { .. }) => Effects::UPDATE,
                Callee::System(SystemCall::IsConstant | SystemCall::MultiplyMatrices(_)) => Effects::OPAQUE,
                Callee::System(
                    SystemCall::Vprintf
                    | SystemCall::AssertFail
                    | SystemCall::Texture(_)
                    | SystemCall::Surface(_)
                    | SystemCall::TextureQuery(_),
                ) => Effects::READ,
            },
            Self::Alloca { .. } | Self::RestoreStack { .. } => Effects { control: Control::Stack, ..Effects::OPAQUE },
            Self::Sleep => Effects { polls: true, refreshes_loads: true, sleeps: true, ..Effects::OPAQUE },
        }
    }
}
