//! Makes findings of what ends a launch.

use std::collections::BTreeMap;

use ptxkit_interpret::{State as Standing, Threads};
use ptxkit_ir::{OriginId, window};
use ptxkit_warp::{BadAccess, Cause, Fault};

use super::Watch;
use crate::report::{Finding, Kind, Mark, Thread};
use crate::wording::counted;

/// More places than this do not help the reader.
const MOST_PLACES: usize = 8;

impl Watch<'_, '_> {
    /// Reports whatever the kernel has died of, so that a program which ignores the error still fails.
    pub fn report_fault(&mut self, fault: &Fault) {
        let noun =
            |access: &BadAccess| format!("{}-byte {}", access.size, if access.writes { "write" } else { "read" });
        let (kind, message, access) = match &fault.cause {
            Cause::IllegalAddress(access) => {
                (Kind::OutOfBounds, format!("{} out of bounds", noun(access)), Some(access))
            }
            Cause::ReadOnly(access) => {
                (Kind::OutOfBounds, format!("{} to read-only memory", noun(access)), Some(access))
            }
            Cause::MisalignedAddress(access) => {
                let message = format!("{} at an address that is no multiple of {}", noun(access), access.size);
                (Kind::Misaligned, message, Some(access))
            }
            cause @ Cause::OutsideSurface(_) => (Kind::OutOfBounds, cause.to_string(), None),
            cause @ (Cause::InvalidBarrier | Cause::IncompleteWarp) => (Kind::Barrier, cause.to_string(), None),
            Cause::LocalAtomic(access) => (Kind::Trap, format!("atomic {} of local memory", noun(access)), None),
            Cause::InvalidCall(_) => {
                (Kind::Trap, "call through a pointer to no function of that type".to_owned(), None)
            }
            Cause::Trap => (Kind::Trap, "the kernel has trapped".to_owned(), None),
            Cause::OutOfHostMemory => {
                (Kind::Launch, "the kernel could not run to its end, for want of memory".to_owned(), None)
            }
            cause => (Kind::Trap, cause.to_string(), None),
        };
        let address = access.map(|access| access.address.wrapping_add(window::of(access.space)));
        let is_freed = address.and_then(|address| self.nearest(address)).is_some_and(|it| it.is_freed);
        let (kind, message) = match access.filter(|_| is_freed) {
            Some(access) => (Kind::UseAfterFree, format!("{} of memory that has been freed", noun(access))),
            None => (kind, message),
        };
        let origin = self.launch.blame_among(std::iter::once(fault.origin).chain(fault.callers.iter().copied()));
        let identity = (self.launch.identity(origin), access.is_some_and(|access| access.writes));
        self.report(kind, identity, 1, |this| {
            let thread = Some(Thread { block: fault.block, thread: fault.thread });
            let marks = vec![Mark { thread, ..Mark::new(Some(this.launch.place(origin)), "by") }];
            let finding = Finding { marks, ..Finding::new(kind, message) };
            match address.map(|address| (address, this.nearest(address))) {
                Some((address, Some(allocation))) => finding.about(allocation, address),
                Some((..4096, None)) => finding.noting("this looks like a null pointer"),
                Some((..window::SHARED, None))
                    if kind == Kind::OutOfBounds && !this.launch.grid.memory.reaches_pageable() =>
                {
                    finding.noting(
                        "no device allocation is near: it may be host memory that is not managed, pinned or registered",
                    )
                }
                _ => finding,
            }
        });
    }

    /// Lanes that wait at a collective in a block that cannot move have named members that will never come.
    pub fn report_stuck_collectives<'t>(&mut self, groups: impl Iterator<Item = Threads<'t>>) {
        for group in groups.filter(|_| self.launch.kinds.barriers).collect::<Vec<_>>() {
            if let Standing::Gathering(_, members) = group.state {
                self.report_members(&group, group.lanes, members, "names lanes that never come here with it".into());
            }
        }
    }

    /// Each group comes with the number of its block.
    pub fn report_deadlock<'t>(&mut self, groups: impl Iterator<Item = (u64, Threads<'t>)>, unstarted_blocks: u64) {
        let mut places = BTreeMap::new();
        for (block, group) in groups {
            let (rank, verb) = match group.state {
                Standing::Ready | Standing::Yielded => (0, "spinning"),
                Standing::Gathering(..) => (1, "waiting for other lanes"),
                Standing::AtBarrier => (2, "waiting at the barrier"),
            };
            let (origin, thread) = (self.waiting_place(&group), group.thread(group.lanes.lowest()));
            let place =
                places.entry((rank, self.launch.identity(origin))).or_insert((origin, verb, (block, thread), 0));
            (place.2, place.3) = (place.2.min((block, thread)), place.3 + u64::from(group.lanes.count()));
        }
        self.report(Kind::Deadlock, Vec::from_iter(places.keys()), 1, |this| {
            let marks = places.values().take(MOST_PLACES).map(|&(origin, verb, (block, thread), count)| {
                let label =
                    format!("{} {verb}:{}", counted(count, "thread"), if count > 1 { " the first is" } else { "" });
                this.launch.mark(origin, label, block, thread)
            });
            let finding =
                Finding { marks: marks.collect(), ..Finding::new(Kind::Deadlock, "no thread can get any further") };
            match unstarted_blocks {
                0 => finding,
                count => finding.noting(format!("{} cannot start until others end", counted(count, "block"))),
            }
        });
    }

    /// For a group that spins, the poll in its loop.
    fn waiting_place(&self, group: &Threads<'_>) -> OriginId {
        if matches!(group.state, Standing::Gathering(..) | Standing::AtBarrier) {
            return self.launch.blame(group.path);
        }
        let (program, here) = (self.launch.code.program, group.here());
        let blocks = &program.functions[here.function].blocks;
        let targets = |id| blocks[id].terminator.successors();
        let latch =
            blocks.ids().find(|&id| id >= here.block && targets(id).any(|to| to <= here.block)).unwrap_or(here.block);
        let head = targets(latch).min().unwrap_or(here.block).min(here.block);
        let within = |first, last| {
            blocks.entries().filter(move |(id, _)| (first..=last).contains(id)).flat_map(|(_, it)| &it.instructions)
        };
        let poll = within(head, latch)
            .find(|it| it.op.effects().polls && it.op.access().is_some())
            .or_else(|| within(head, latch).last());
        let innermost = poll.or_else(|| within(ptxkit_ir::BasicBlockId::ENTRY, latch).last()).map(|it| it.origin);
        let callers = group.path.iter().rev().skip(1).map(|call| call.instruction(program).origin);
        self.launch.blame_among(innermost.into_iter().chain(callers).chain([OriginId(0)]).take(group.path.len()))
    }
}
