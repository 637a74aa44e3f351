//! What an access or a fence promises other threads. PTX ISA, "Memory Consistency Model".

/// The order of an access or a fence, and the threads for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Semantics {
    pub order: Order,
    /// It means nothing for a weak access.
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// An ordinary access, which a compiler may merge or move. To race with one is a fault.
    Weak,
    /// Carried out as written, so that a thread may wait through it, but with no promise to be atomic.
    Volatile,
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    /// Only for fences.
    SequentiallyConsistent,
}

/// The threads with which an access or a fence can synchronise. Each scope includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    ThreadBlock,
    Cluster,
    Device,
    System,
}

/// The path by which memory is reached. Accesses by different proxies are ordered only by a proxy fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Proxy {
    Generic,
    Constant,
    Surface,
    /// Only for fences: two virtual addresses of the same bytes.
    Alias,
}

impl Semantics {
    pub const WEAK: Self = Self { order: Order::Weak, scope: Scope::System };

    #[inline]
    pub fn is_weak(self) -> bool {
        self.order == Order::Weak
    }
}

impl Order {
    #[inline]
    pub fn is_atomic(self) -> bool {
        !matches!(self, Self::Weak | Self::Volatile)
    }

    #[inline]
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    #[inline]
    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SequentiallyConsistent)
    }
}
