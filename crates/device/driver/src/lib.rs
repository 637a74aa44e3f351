//! The CPU device, as a CUDA driver presents it.
//!
//! [`Driver`] has a method for each driver call, and `ptxkit-libcuda` only converts their arguments. It refuses what
//! NVIDIA's driver refuses, or a program could pass its tests here and fail on a GPU.
//!
//! - A handle is a number that is never given out again, so a stale one is an error and not undefined behaviour.
//! - A bounded set of threads runs the streams' work, each stream's in order. A thread that waits may run short work.
//! - All devices and contexts share one memory table, as they share one address space.
//! - A kernel's fault spoils its context: every later call in it gives the same error, until it is destroyed.

mod allocation;
mod array;
mod attributes;
mod busy;
mod capture;
mod config;
mod context;
mod device;
mod driver;
mod event;
mod function;
mod graph;
mod handle;
mod hints;
mod host;
mod host_stack;
mod image;
mod launch;
mod library;
mod linker;
mod location;
mod memory_operation;
mod memory_pool;
mod module;
mod nested;
mod output;
mod peer;
mod queue;
mod shared_event;
mod sharing;
mod stream;
mod stream_ordered;
mod stream_threads;
mod texture;
mod trail;
mod transfer;
mod user_object;
mod virtual_memory;

pub use allocation::Allocation;
pub use array::{Array, MipmappedArray};
pub use attributes::{Attributes, Holder, PRIORITIES};
pub use capture::{CaptureInfo, exchange_capture_mode};
pub use config::{Config, ConfigError};
pub use context::Context;
pub use driver::Driver;
pub use event::Event;
pub use function::Function;
pub use graph::{Edge, EdgeData, Executable, Graph, Neighbours, Node, NodeKind, Ownership, UpdateOutcome};
pub use handle::Handle;
pub use image::measure as measure_image;
pub use launch::{KernelCall, Residency};
pub use library::{Kernel, Library};
pub use linker::Linker;
pub use location::{Access, Location, Placement};
pub use memory_operation::{Batch, MemoryOperation};
pub use memory_pool::{Pool, PoolProperties};
pub use module::Module;
pub use output::set_fault_listener;
pub use ptxkit_memory::ClaimingAllocator;
pub use ptxkit_schedule::{KernelInfo, Tool};
pub use stream::{HostCall, Stream, is_in_stream_work};
pub use transfer::Fill;
pub use user_object::UserObject;
pub use virtual_memory::{PhysicalAllocation, PhysicalProperties};

/// The name by which `PTXKIT_LOG` selects the CPU driver's lines, as the manual gives it.
const LOG_TARGET: &str = "ptxkit_cpu";
