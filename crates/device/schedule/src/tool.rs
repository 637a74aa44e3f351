//! The one way in for tools, such as the checker. The driver holds a [`Tool`], and tells it what the program does.

use std::any::Any;

use ptxkit_interpret::{Interpreter, Threads};
use ptxkit_ir::Program;
use ptxkit_lower::RedZones;
use ptxkit_memory::{Range, Watcher};
use ptxkit_warp::{Fault, Grid, Progress, ThreadBlock};

use crate::{Kernel, Launch};

/// What a tool keeps with a kernel or a launch. It gets it back from [`Kernel::attachment`] and [`Launch::attachment`].
pub type Attachment = Box<dyn Any + Send + Sync>;

/// Each method has a default that changes nothing, and may be called from any thread.
pub trait Tool: Sync {
    /// Asks to hear of each allocation and free. Device-only memory is then closed to the host.
    fn memory_watcher(&self) -> Option<&dyn Watcher> {
        None
    }

    fn red_zones(&self) -> RedZones {
        RedZones::Off
    }

    /// Called for each variable of a module that is being loaded.
    fn variable_created(&self, _range: &Range, _name: &str) {}

    /// Called once for each kernel, before it can run. The tool may rewrite the program.
    fn kernel_lowered(&self, _program: &mut Program) -> Option<Attachment> {
        None
    }

    /// The stack that each thread gets, where the program has asked for `limit` bytes.
    fn stack_bytes(&self, _kernel: &Kernel, limit: u32) -> u32 {
        limit
    }

    /// Called on the program's own thread, as it queues a launch.
    fn launch_queued(&self) -> Option<Attachment> {
        None
    }

    /// Called as a launch starts. One that gets an observer runs on the interpreter, on this thread alone.
    fn launch_started<'a>(&'a self, _launch: &'a Launch, _grid: &'a Grid<'a>) -> Option<Box<dyn LaunchObserver + 'a>> {
        None
    }

    /// Runs `wait`, in which a thread of the host waits for the device.
    fn while_host_waits(&self, wait: &dyn Fn()) {
        wait();
    }

    /// Called when a copy from `from`, or a fill, has written `size` bytes at `to`.
    fn host_wrote(&self, _to: u64, _from: Option<u64>, _size: usize) {}

    /// Called when the driver refuses a copy or a fill of `size` bytes at `address`.
    fn host_overran(&self, _address: u64, _size: u64) {}

    /// Called when the driver refuses to free `address`.
    fn host_misfreed(&self, _address: u64) {}

    /// Whether an address that is in no allocation is the device's all the same, and so not for the host to touch.
    fn is_reserved(&self, _address: u64) -> bool {
        false
    }

    /// Called as the program ends, or asks for the result. Tells whether the run is to fail.
    fn finish(&self, _ended_well: bool) -> bool {
        false
    }
}

/// Follows one launch. A `slot` numbers one of the places for a resident block, from 0, and serves many in turn.
pub trait LaunchObserver {
    /// Picks the cluster that starts at this place in the order. It is asked for each place in turn.
    fn cluster_at(&mut self, place: u64) -> u64 {
        place
    }

    fn block_started(&mut self, _slot: usize, _number: u64) {}

    /// Gives a block one turn, by [`Interpreter::resume_observed`].
    fn turn(
        &mut self,
        slot: usize,
        interpreter: &mut Interpreter<'_>,
        block: &mut ThreadBlock<'_>,
    ) -> Result<Progress, Halt>;

    /// Called when each resident cluster has had a turn.
    fn round_ended(&mut self, _round: &Round) -> Verdict {
        Verdict::Moving
    }

    /// Called when a launch is stopped as [stuck](Verdict::Stuck), with where the threads of each block stand.
    fn stuck(&mut self, _threads: &mut dyn Iterator<Item = (u64, Threads<'_>)>, _unstarted_blocks: u64) {}
}

/// Why a launch cannot go on.
pub enum Halt {
    Fault(Box<Fault>),
    Deadlock,
    OutOfMemory,
}

pub struct Round {
    pub has_block_finished: bool,
    pub resident_blocks: usize,
}

/// Whether a launch is getting anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Moving,
    /// Nothing new has happened, so the scheduler treats every resident block as waiting.
    Quiet,
    /// It has been quiet for too long. The launch is stopped, unless there is room to start another cluster.
    Stuck,
}

impl From<Box<Fault>> for Halt {
    fn from(fault: Box<Fault>) -> Self {
        Self::Fault(fault)
    }
}
