//! Finds the user's line for what a thread does, and files the finding.

use std::hash::Hash;

use ptxkit_interpret::{Position, Threads};
use ptxkit_ir::OriginId;
use ptxkit_warp::coordinates;

use super::{LaunchWatch, Watch};
use crate::analysis::Author;
use crate::place::Place;
use crate::report::{Finding, Key, Kind, Mark, Thread};

impl LaunchWatch<'_> {
    /// The innermost of these that is in a function of the user's, or else the innermost.
    pub(super) fn blame_among(&self, mut innermost_first: impl Iterator<Item = OriginId>) -> OriginId {
        let innermost = innermost_first.next().expect("a thread is always somewhere");
        let is_users = |origin: &OriginId| self.code.analysis.lines[*origin].author != Author::Library;
        std::iter::once(innermost).chain(innermost_first).find(is_users).unwrap_or(innermost)
    }

    /// Not for threads that are ready to run.
    pub(super) fn blame(&self, path: &[Position]) -> OriginId {
        self.blame_among(path.iter().rev().map(|position| position.instruction(self.code.program).origin))
    }

    /// Where a whole kernel is a library's, the user's line is the one that launched it.
    pub(super) fn place(&self, origin: OriginId) -> Place {
        let is_librarys = self.code.analysis.lines[origin].author == Author::Library;
        let launch = self.work.filter(|_| is_librarys).and_then(|work| work.queued_at.place());
        launch.unwrap_or_else(|| self.code.place(origin))
    }

    pub(super) fn mark(&self, origin: OriginId, label: impl Into<String>, block: u64, thread: u32) -> Mark {
        let (block, thread) = (coordinates(block, self.grid.size), coordinates(thread.into(), self.grid.block_size));
        Mark { thread: Some(Thread { block, thread }), ..Mark::new(Some(self.place(origin)), label) }
    }

    /// The same for all the copies of a line: unrolled, inlined, or in other kernels.
    pub(super) fn identity(&self, origin: OriginId) -> impl Hash + Ord + use<> {
        match self.code.analysis.lines[origin].position {
            Some(position) => (position.file, position.line),
            None => (u32::MAX, self.code.program.origins[origin].ptx_offset),
        }
    }
}

impl Watch<'_, '_> {
    /// `describe` is called only for the first of its `kind` and `identity`.
    pub(super) fn report(
        &mut self,
        kind: Kind,
        identity: impl Hash,
        count: u32,
        describe: impl FnOnce(&Self) -> Finding,
    ) {
        // Files are numbered within a module.
        let key = Key::new(kind, (self.launch.code.module_identity(), identity));
        let code = self.launch.code;
        let source = Key::new(kind, (key, std::ptr::from_ref(code.program)));
        let finding = self.state.ledger.is_new(source, key).then(|| describe(self));
        self.state.ledger.record_from(source, key, count.into(), || Finding {
            kernel: Some(code.kernel_name().to_string()),
            ..finding.expect("it is the first")
        });
    }

    pub(super) fn mark(&self, threads: &Threads<'_>, lane: usize, label: impl Into<String>) -> Mark {
        self.launch.mark(self.launch.blame(threads.path), label, self.block.order.block, threads.thread(lane))
    }
}
