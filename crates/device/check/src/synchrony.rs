//! The distinctions of order and scope that the checker draws.

use ptxkit_ir::{Order, Semantics};

/// The threads that a release reaches. A cluster is one block, and the host is not followed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Block,
    Device,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Weak,
    Volatile,
    Atomic,
}

#[derive(Clone, Copy)]
pub struct Synchrony {
    pub strength: Strength,
    pub scope: Reach,
    pub acquires: bool,
    pub releases: bool,
}

impl Synchrony {
    pub fn of(Semantics { order, scope }: Semantics) -> Self {
        let strength = match order {
            Order::Weak => Strength::Weak,
            Order::Volatile => Strength::Volatile,
            _ => Strength::Atomic,
        };
        let scope = if scope <= ptxkit_ir::Scope::Cluster { Reach::Block } else { Reach::Device };
        Self { strength, scope, acquires: order.acquires(), releases: order.releases() }
    }
}
