//! Findings, and how they are shown.

mod json;
mod ledger;
mod text;

use std::fmt;

pub use self::ledger::{Key, Ledger};
use crate::objects::Allocation;
use crate::place::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    OutOfBounds,
    UseAfterFree,
    Misaligned,
    Uninitialized,
    Race,
    /// A warning: both accesses store the same value.
    SameValueRace,
    Barrier,
    Deadlock,
    /// A warning: it would be a deadlock on the board that the code is built for.
    DeadlockOnOldBoards,
    /// The kernel has ended itself, or done something else that a GPU ends it for.
    Trap,
    /// A launch was refused, and the program did not notice.
    Launch,
    HostAccess,
    Leak,
}

pub struct Finding {
    pub kind: Kind,
    pub message: String,
    /// The first is the fault itself.
    pub marks: Vec<Mark>,
    pub kernel: Option<String>,
    pub allocation: Option<String>,
    pub notes: Vec<String>,
}

/// A line that a report shows.
pub struct Mark {
    /// `None` in host code without line tables.
    pub place: Option<Place>,
    pub label: String,
    pub thread: Option<Thread>,
}

#[derive(Clone, Copy)]
pub struct Thread {
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::UseAfterFree => "use-after-free",
            Self::Misaligned => "misaligned",
            Self::Uninitialized => "uninitialized",
            Self::Race | Self::SameValueRace => "race",
            Self::Barrier => "barrier",
            Self::Deadlock | Self::DeadlockOnOldBoards => "deadlock",
            Self::Trap => "trap",
            Self::Launch => "launch",
            Self::HostAccess => "host-access",
            Self::Leak => "leak",
        }
    }

    pub fn is_error(self) -> bool {
        !matches!(self, Self::DeadlockOnOldBoards | Self::SameValueRace)
    }
}

impl Finding {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), marks: Vec::new(), kernel: None, allocation: None, notes: Vec::new() }
    }

    /// `allocation` is the nearest one.
    pub fn of_bad_free(address: u64, allocation: Option<&Allocation>) -> Self {
        let message = match allocation {
            Some(it) if it.start == address && it.is_freed => "double free",
            Some(it) if it.start == address => "invalid free, by a function that is not for this kind of memory",
            _ => "invalid free of an address that is not the start of an allocation",
        };
        let finding = Self::new(Kind::UseAfterFree, message);
        match allocation {
            Some(allocation) => finding.about(allocation, address),
            None => finding,
        }
    }

    pub fn about(self, allocation: &Allocation, address: u64) -> Self {
        Self { allocation: Some(allocation.locate(address)), ..self }
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl Mark {
    pub fn new(place: Option<Place>, label: impl Into<String>) -> Self {
        Self { place, label: label.into(), thread: None }
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { block: [bx, by, bz], thread: [tx, ty, tz] } = self;
        write!(f, "thread ({tx},{ty},{tz}) of block ({bx},{by},{bz})")
    }
}
