//! What the driver holds in order to tell a tool how work is ordered. Without a tool, none of it is made.

use ptxkit_cuda_abi::Address;
use ptxkit_schedule::{Attachment, Tool, Track, Usage};

use crate::handle::Id;

/// A [`Track`] that ends when this is dropped.
pub(crate) struct Trail {
    tool: &'static dyn Tool,
    pub track: Track,
}

/// A piece of work that the tool has been told of.
pub(crate) struct Announced {
    pub tool: &'static dyn Tool,
    pub work: Attachment,
}

impl Trail {
    pub fn new(tool: &'static dyn Tool) -> Self {
        Self { tool, track: Track(Id::default().0) }
    }

    pub fn follow(&self, earlier: Track) {
        self.tool.ordered(earlier, self.track);
    }

    pub fn precede(&self, later: Track) {
        self.tool.ordered(self.track, later);
    }
}

impl Drop for Trail {
    fn drop(&mut self) {
        self.tool.track_ended(self.track);
    }
}

impl Announced {
    pub fn uses(&self, usage: Usage, address: Address, size: usize) {
        self.tool.work_uses(&self.work, usage, address, size);
    }
}
