//! What a node does.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::Result;

use crate::stream_ordered::OrderedAllocation;
use crate::transfer::Transfer;
use crate::{Driver, Event, Fill, Graph, Handle, HostCall, KernelCall, Stream};

#[derive(Clone)]
pub enum NodeKind {
    Kernel(Arc<KernelCall>),
    Copy(Arc<Transfer>),
    Fill(Fill),
    Host(HostCall),
    Child(Handle<Graph>),
    Empty,
    Wait(Arc<Event>),
    Record(Arc<Event>),
    Allocate(Arc<OrderedAllocation>),
    Free(Arc<OrderedAllocation>),
}

impl NodeKind {
    /// `CUgraphNodeType`.
    pub fn node_type(&self) -> c_uint {
        match self {
            Self::Kernel(_) => 0,
            Self::Copy(_) => 1,
            Self::Fill(_) => 2,
            Self::Host(_) => 3,
            Self::Child(_) => 4,
            Self::Empty => 5,
            Self::Wait(_) => 6,
            Self::Record(_) => 7,
            Self::Allocate(_) => 10,
            Self::Free(_) => 11,
        }
    }
}

impl Driver {
    /// Queues a node's own work, and never waits for it.
    pub(super) fn submit(&self, operation: &NodeKind, stream: &Stream) -> Result<()> {
        match operation {
            NodeKind::Kernel(call) => self.submit_kernel(Arc::clone(call), stream),
            NodeKind::Copy(transfer) => self.submit_copy(transfer, stream),
            NodeKind::Fill(fill) => self.submit_fill(*fill, stream),
            NodeKind::Host(call) => call.submit(stream),
            NodeKind::Child(_) | NodeKind::Empty => Ok(()),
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
