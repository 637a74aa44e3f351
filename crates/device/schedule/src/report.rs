//! How a launch ended.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::AddAssign;

use parking_lot::Mutex;
use ptxkit_ir::{OriginId, Space, window};
use ptxkit_warp::{BadAccess, Cause, Fault, Grid};

use crate::module::Kernel;
use crate::tool::Halt;

/// Which engine ran how many blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub interpreted: u64,
    pub compiled: u64,
    /// Started in compiled code and finished by the interpreter.
    pub deoptimised: u64,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LaunchError {
    /// The kernel did something that PTX forbids. The message names the kernel, the thread and the source line.
    #[error("{message}")]
    Fault { kind: FaultKind, message: String },
    #[error("the host has no memory for the kernel's shared memory, stacks and registers")]
    OutOfMemory,
    #[error("the launch was cancelled")]
    Cancelled,
    /// ptxkit failed, not the kernel.
    #[error("{0}")]
    Internal(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    IllegalAddress,
    MisalignedAddress,
    InvalidAddressSpace,
    IllegalInstruction,
    InvalidCall,
    Trap,
    Assert,
    StackOverflow,
    Deadlock,
}

impl Report {
    pub fn blocks(&self) -> u64 {
        self.interpreted + self.compiled + self.deoptimised
    }
}

impl AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.interpreted += other.interpreted;
        self.compiled += other.compiled;
        self.deoptimised += other.deoptimised;
    }
}

impl LaunchError {
    pub(crate) fn of(halt: Halt, kernel: &Kernel, grid: &Grid<'_>) -> Self {
        match halt {
            Halt::Fault(fault) if matches!(fault.cause, Cause::OutOfHostMemory) => Self::OutOfMemory,
            Halt::Fault(fault) => Self::of_fault(&fault, kernel, grid),
            Halt::Deadlock => {
                let message = format!("kernel {} was stopped in a deadlock", kernel.readable_name());
                Self::Fault { kind: FaultKind::Deadlock, message }
            }
            Halt::OutOfMemory => Self::OutOfMemory,
        }
    }

    fn of_fault(fault: &Fault, kernel: &Kernel, grid: &Grid<'_>) -> Self {
        let Fault { cause, block: [bx, by, bz], thread: [tx, ty, tz], .. } = fault;
        let (name, place) = (kernel.readable_name(), kernel.place_of(fault.origin));
        let mut message =
            format!("kernel {name}: {cause}\n  at {place}, in thread ({tx},{ty},{tz}) of block ({bx},{by},{bz})");
        if let Cause::IllegalAddress(access) = cause {
            message += &format!("\n  {}", explain(access, grid));
        }
        if let Cause::StackOverflow = cause {
            message += &format!("\n  the limit is {} bytes; cudaLimitStackSize raises it", grid.limits.stack_bytes);
        }
        message += &kernel.backtrace(fault);
        Self::Fault { kind: FaultKind::of(cause), message }
    }
}

impl FaultKind {
    fn of(cause: &Cause) -> Self {
        match cause {
            Cause::IllegalAddress(_) | Cause::ReadOnly(_) | Cause::InvalidFree(_) => Self::IllegalAddress,
            Cause::InvalidTexture(_) | Cause::OutsideSurface(_) => Self::IllegalAddress,
            Cause::MisalignedAddress(_) => Self::MisalignedAddress,
            Cause::LocalAtomic(_) => Self::InvalidAddressSpace,
            Cause::Trap => Self::Trap,
            Cause::Assert(_) => Self::Assert,
            Cause::StackOverflow | Cause::OutOfHostMemory => Self::StackOverflow,
            Cause::InvalidCall(_) => Self::InvalidCall,
            Cause::InvalidBarrier | Cause::IncompleteWarp => Self::IllegalInstruction,
            Cause::Deadlock => Self::Deadlock,
        }
    }
}

/// Says that an access has used an allocation's slack, unless that has been said of its line.
pub(crate) fn warn_of_overrun(kernel: &Kernel, origin: OriginId, access: &BadAccess, grid: &Grid<'_>) {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let place = kernel.place_of(origin);
    if WARNED.lock().insert(place.clone()) {
        let (name, reason) = (kernel.readable_name(), explain(access, grid));
        // There is nowhere left to report a failure to print.
        let _ = writeln!(
            std::io::stderr(),
            "ptxkit: warning: kernel {name}: overrun by a {access}\n  at {place}\n  {reason}"
        );
    }
}

/// The likeliest reason why an address is bad.
fn explain(&BadAccess { space, address, .. }: &BadAccess, grid: &Grid<'_>) -> String {
    const NEARBY: u64 = 4096;
    let neighbour = grid.memory.last_from(address).filter(|range| address < range.end().saturating_add(NEARBY));
    match (space, neighbour) {
        (Space::Shared, _) => format!("the block has {} bytes of shared memory", grid.shared_bytes()),
        (Space::Local, _) => format!("the thread has {} bytes of local memory", grid.stack_bytes()),
        (Space::Param, _) => format!("the kernel has {} bytes of parameters", grid.parameters.len()),
        _ if address < NEARBY => "this looks like a null pointer".to_owned(),
        (_, Some(range)) if range.entitled(false) >> grid.device & 1 == 0 => {
            format!("this memory is mapped, and cuMemSetAccess has not opened it to device {}", grid.device)
        }
        (_, Some(range)) if !(0..64).any(|device| grid.memory.is_open_to(&range, device)) => {
            "this is a graph's memory, which has been freed or is not yet allocated".to_owned()
        }
        (_, Some(range)) if !grid.memory.is_open_to(&range, grid.device) => {
            format!("this is another device's memory, to which device {} has no peer access", grid.device)
        }
        (_, Some(range)) => {
            format!(
                "this is byte {} of an allocation of {} bytes at {:#x}",
                address - range.start(),
                range.size(),
                range.start()
            )
        }
        _ if address >= window::SHARED => "no memory has such an address".to_owned(),
        _ => "no device allocation is there: it may be freed, or host memory that is not managed, pinned or registered"
            .to_owned(),
    }
}
