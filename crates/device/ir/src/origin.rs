//! Where an instruction comes from, in the PTX and in the source.

use crate::{CallSiteId, FunctionId};

/// One PTX instruction, or the head of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The function whose PTX it is in. Inlining by a pass leaves this as it is.
    pub function: FunctionId,
    /// Where it starts in the module's text.
    pub ptx_offset: u32,
    pub location: Location,
    /// False if the compiler merged or moved it, so that `location` is only that of the code before.
    pub has_own_line: bool,
}

/// A place in the source, and the chain of calls through which the compiler inlined it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// `None` without line tables, and for inlined code of which only the call is known.
    pub position: Option<SourcePosition>,
    pub inlined_at: Option<CallSiteId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    /// A key of [`crate::Program::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
}
