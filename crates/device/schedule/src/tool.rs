//! The one way in for tools, such as the checker. The driver holds a [`Tool`], and tells it what the program does.

use std::any::Any;

use ptxkit_interpret::{Interpreter, Threads};
use ptxkit_ir::Program;
use ptxkit_lower::RedZones;
use ptxkit_memory::{Range, Watcher};
use ptxkit_warp::{Fault, Grid, Progress, ThreadBlock};

use crate::{Kernel, Launch};

/// What a tool keeps with a kernel or a piece of work. It gets it back from [`Kernel::attachment`],
/// [`Launch::attachment`] and the calls about that work.
pub type Attachment = Box<dyn Any + Send + Sync>;

/// A line of events that are in order: a stream, a node of a graph, a recording of an event, or the host.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Track(pub u64);

impl Track {
    /// All the host's threads, since the driver cannot see how they wait for each other.
    pub const HOST: Self = Self(0);
}

/// What a piece of work other than a kernel does to memory.
#[derive(Clone, Copy)]
pub enum Usage {
    Read,
    Write,
    /// A read that has waited for a value.
    Poll,
    /// A write, or with no bytes some other sign, from which anyone may learn that the earlier work is done.
    Signal,
    Allocate,
    Free,
}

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

    /// Says that all that `earlier` has so far comes before whatever `later` gets from now on. This is the order that
    /// CUDA promises, whether or not the work has run.
    fn ordered(&self, _earlier: Track, _later: Track) {}

    /// Says that a track will not be named again.
    fn track_ended(&self, _track: Track) {}

    /// Called on the program's own thread, as it adds a launch, a copy or other work to a track.
    fn work_queued(&self, _track: Track) -> Option<Attachment> {
        None
    }

    /// Called as `work` runs: after it reads `size` bytes at `address`, and before it writes or frees them.
    fn work_uses(&self, _work: &Attachment, _usage: Usage, _address: u64, _size: usize) {}

    /// Runs `work` that is a host function.
    fn run_host_function(&self, _work: &Attachment, function: Box<dyn FnOnce() + '_>) {
        function();
    }

    /// Called on a thread whose launch was refused, if no result tells the program so.
    fn launch_refused(&self, _kernel: Option<&Kernel>, _error: &str) {}

    /// Called on such a thread when it asks for its last error.
    fn error_read(&self) {}

    /// Called first as a launch starts. One that gets a team runs on the interpreter, on up to `cores` threads. It is
    /// never suspended, so its blocks must not wait for anything.
    fn team_for(&'static self, _launch: &Launch, _grid: &Grid<'_>, _cores: u32) -> Option<Box<dyn Team>> {
        None
    }

    /// Called for a launch without a team. One that gets an observer runs on the interpreter, on this thread alone.
    fn launch_started<'a>(&'a self, _launch: &'a Launch, _grid: &'a Grid<'a>) -> Option<Box<dyn LaunchObserver + 'a>> {
        None
    }

    /// Runs `wait`, in which a thread of the host waits for the device.
    fn while_host_waits(&self, wait: &dyn Fn()) {
        wait();
    }

    /// Called when a copy from `from`, or a fill, has written `size` bytes at `to`.
    fn host_wrote(&self, _to: u64, _from: Option<u64>, _size: usize) {}

    /// Called when other processes may have the range at `start` too. The tool hears nothing of what they do.
    fn memory_exported(&self, _start: u64) {}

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

/// Follows a launch that runs on several cores.
pub trait Team: Send + Sync {
    /// Called once by each core that takes part.
    fn observer<'a>(&'a self, launch: &'a Launch, grid: &'a Grid<'a>) -> Box<dyn LaunchObserver + 'a>;

    /// Called once all the observers have been dropped.
    fn finish(&self);
}

/// Follows one launch, or one core's share of it. A `slot` numbers one of the places for a resident block, from 0, and serves many in turn.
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
