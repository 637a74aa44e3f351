//! What a node does.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::{Result, node_type};

use super::conditional::Conditional;
use crate::stream_ordered::OrderedAllocation;
use crate::transfer::Transfer;
use crate::{Batch, Driver, Event, Fill, Graph, Handle, HostCall, KernelCall, Stream};

#[derive(Clone)]
pub enum NodeKind {
    Kernel(Arc<KernelCall>),
    Copy(Arc<Transfer>),
    Fill(Fill),
    Host(HostCall),
    Child(Handle<Graph>, Ownership),
    Empty,
    Wait(Arc<Event>),
    Record(Arc<Event>),
    Allocate(Arc<OrderedAllocation>),
    Free(Arc<OrderedAllocation>),
    Batch(Arc<Batch>),
    Conditional(Arc<Conditional>),
}

/// Whether a new node gets a copy of a child graph, or the graph itself.
#[derive(Clone, Copy)]
pub enum Ownership {
    Copied,
    Moved,
}

impl NodeKind {
    /// `CUgraphNodeType`.
    pub fn node_type(&self) -> c_uint {
        match self {
            Self::Kernel(_) => node_type::KERNEL,
            Self::Copy(_) => node_type::COPY,
            Self::Fill(_) => node_type::FILL,
            Self::Host(_) => node_type::HOST,
            Self::Child(..) => node_type::CHILD,
            Self::Empty => node_type::EMPTY,
            Self::Wait(_) => node_type::WAIT,
            Self::Record(_) => node_type::RECORD,
            Self::Allocate(_) => node_type::ALLOCATE,
            Self::Free(_) => node_type::FREE,
            Self::Batch(_) => node_type::BATCH,
            Self::Conditional(_) => node_type::CONDITIONAL,
        }
    }

    /// The graphs that the node owns.
    pub(super) fn graphs(&self) -> &[Handle<Graph>] {
        match self {
            Self::Child(child, _) => std::slice::from_ref(child),
            Self::Conditional(node) => node.bodies(),
            _ => &[],
        }
    }

    /// A graph with such a node cannot be cut down.
    pub(super) fn is_memory_node(&self) -> bool {
        matches!(self, Self::Allocate(_) | Self::Free(_))
    }

    /// A graph with such a node cannot be copied, or instantiated twice at once.
    pub(super) fn has_fixed_address(&self) -> bool {
        self.is_memory_node() || matches!(self, Self::Conditional(_))
    }
}

impl Driver {
    /// Queues a node's own work, without that of its graphs, and never waits for it.
    pub(super) fn submit(&self, operation: &NodeKind, stream: &Stream) -> Result<()> {
        match operation {
            NodeKind::Kernel(call) => self.submit_kernel(Arc::clone(call), stream),
            NodeKind::Copy(transfer) => self.submit_copy(transfer, stream),
            NodeKind::Fill(fill) => self.submit_fill(*fill, stream),
            NodeKind::Host(call) => call.submit(stream),
            NodeKind::Batch(batch) => self.submit_batch(batch, stream),
            NodeKind::Child(..) | NodeKind::Conditional(_) | NodeKind::Empty => Ok(()),
            NodeKind::Wait(event) => event.hold_up(stream),
            NodeKind::Record(event) => event.record(stream),
            NodeKind::Allocate(allocation) => {
                self.ordered_allocations.lend(Arc::clone(allocation));
                let allocation = Arc::clone(allocation);
                stream.submit(None, move |_| allocation.set_open(true)).map(drop)
            }
            NodeKind::Free(allocation) => {
                let allocation = self.ordered_allocations.take_back(allocation.address())?;
                stream.submit(None, move |_| allocation.set_open(false)).map(drop)
            }
        }
    }
}
