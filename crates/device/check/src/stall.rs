//! Tells a launch that spins for ever from one that takes long.
//!
//! When no block has ended for a while, a probe notes the values on which the threads branch. A long computation keeps
//! bringing new ones. Threads that bring none will go round until someone else writes what they read.

use std::hash::{Hash, Hasher};
use std::time::{Duration, Instant};

use ptxkit_interpret::Threads;
use ptxkit_ir::{Op, Reg, Value};
use ptxkit_schedule::Verdict;
use rustc_hash::{FxHashSet, FxHasher};

use crate::analysis::Code;

const TIME_BETWEEN_PROBES: Duration = Duration::from_millis(200);
/// A probe gives up after this many rounds that bring something new, or this many values for each warp.
const MOST_NEW_ROUNDS: u32 = 256;
const MOST_VALUES_PER_WARP: usize = 512;
const QUIET_ROUNDS: u32 = 16;
/// How long all has to be quiet when nothing suggests that the host will step in, and when something does.
const SHORT_QUIET: Duration = Duration::from_secs(2);
const LONG_QUIET: Duration = Duration::from_secs(5);

pub struct Probe {
    is_on: bool,
    /// When the probe went off, or last met something new.
    since: Instant,
    seen: FxHashSet<u64>,
    seen_before_round: usize,
    room: usize,
    new_rounds: u32,
    quiet_rounds: u32,
    reads_host_memory: bool,
    /// Another process may write that at any time.
    reads_exported_memory: bool,
}

/// What has happened in one round of the resident blocks.
pub struct Evidence {
    pub has_block_changed: bool,
    /// The host has written device memory, or another launch has moved.
    pub has_other_moved: bool,
    pub is_host_waiting: bool,
    pub warps: usize,
}

impl Probe {
    pub fn new() -> Self {
        let (is_on, seen, seen_before_round, room, new_rounds, quiet_rounds, reads_host_memory) = Default::default();
        Self {
            is_on,
            since: Instant::now(),
            seen,
            seen_before_round,
            room,
            new_rounds,
            quiet_rounds,
            reads_host_memory,
            reads_exported_memory: false,
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    #[inline]
    pub fn see_results(&mut self, code: Code<'_>, block: u64, op: &Op, threads: &Threads<'_>) {
        if self.is_on {
            self.see(code, block, op.writes().iter().copied(), threads);
        }
    }

    #[inline]
    pub fn see_registers(&mut self, code: Code<'_>, block: u64, threads: &Threads<'_>) {
        if self.is_on {
            self.see(code, block, code.program.functions[threads.here().function].registers.ids(), threads);
        }
    }

    #[inline]
    pub fn see_outside_memory(&mut self, is_exported: bool) {
        self.reads_host_memory = true;
        self.reads_exported_memory |= is_exported;
    }

    #[inline(never)]
    fn see(&mut self, code: Code<'_>, block: u64, registers: impl Iterator<Item = Reg>, threads: &Threads<'_>) {
        if self.seen.len() > self.room {
            return;
        }
        let (mut hasher, here) = (FxHasher::default(), threads.here());
        (block, threads.warp, threads.lanes.0, here.function, here.block, here.index).hash(&mut hasher);
        for reg in registers.filter(|&reg| code.analysis.branch_inputs[here.function][reg]) {
            threads.lanes.for_each(|lane| threads.read(Value::Reg(reg), lane).hash(&mut hasher));
        }
        self.seen.insert(hasher.finish());
    }

    pub fn judge(&mut self, round: &Evidence) -> Verdict {
        let is_new = std::mem::replace(&mut self.seen_before_round, self.seen.len()) < self.seen.len();
        self.new_rounds += u32::from(is_new);
        if round.has_block_changed || self.new_rounds > MOST_NEW_ROUNDS || self.seen.len() > self.room {
            *self = Self::new();
            return Verdict::Moving;
        }
        self.room = (round.warps + 8) * MOST_VALUES_PER_WARP;
        if !self.is_on || is_new {
            self.is_on |= self.since.elapsed() > TIME_BETWEEN_PROBES;
            if self.is_on {
                (self.since, self.quiet_rounds, self.reads_host_memory) = (Instant::now(), 0, false);
                self.reads_exported_memory = false;
            }
            return Verdict::Moving;
        }
        if round.has_other_moved {
            self.since = Instant::now();
        }
        self.quiet_rounds = self.quiet_rounds.saturating_add(1);
        let needed = match (round.is_host_waiting, self.reads_host_memory) {
            _ if self.reads_exported_memory => Duration::MAX,
            (true, false) => SHORT_QUIET,
            (false, true) => Duration::MAX,
            _ => LONG_QUIET,
        };
        if self.quiet_rounds >= QUIET_ROUNDS && self.since.elapsed() > needed { Verdict::Stuck } else { Verdict::Quiet }
    }
}
