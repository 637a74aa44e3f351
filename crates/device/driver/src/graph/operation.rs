//! What a node does.

use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::Result;

use crate::loan::Loan;
use crate::transfer::Transfer;
use crate::{Driver, Event, Fill, Graph, Handle, HostCall, KernelCall, Stream};

#[derive(Clone)]
pub enum Operation {
    Kernel(Arc<KernelCall>),
    Copy(Arc<Transfer>),
    Fill(Fill),
    Host(HostCall),
    Child(Handle<Graph>),
    Empty,
    Wait(Arc<Event>),
    Record(Arc<Event>),
    Allocate(Arc<Loan>),
    Free(Arc<Loan>),
}

impl Operation {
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
    pub(super) fn submit(&self, operation: &Operation, stream: &Stream) -> Result<()> {
        match operation {
            Operation::Kernel(call) => self.submit_kernel(Arc::clone(call), stream),
            Operation::Copy(transfer) => self.submit_copy(transfer, stream),
            Operation::Fill(fill) => self.submit_fill(*fill, stream),
            Operation::Host(call) => call.submit(stream),
            Operation::Child(_) | Operation::Empty => Ok(()),
            Operation::Wait(event) => event.hold_up(stream),
            Operation::Record(event) => event.record(stream),
            Operation::Allocate(loan) => {
                self.loans.lend(Arc::clone(loan));
                Ok(())
            }
            Operation::Free(loan) => self.loans.take_back(loan.address()).map(drop),
        }
    }
}
