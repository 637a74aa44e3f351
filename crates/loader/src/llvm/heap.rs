//! `malloc` and `free`, which LLVM libc leaves to the host.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use anyhow::Result;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Error, Stream, stream_flag};

use crate::ending::Ending;
use crate::session::Session;

pub struct Heap<'a> {
    driver: &'a Driver,
    /// The kernel is waiting in its own stream.
    stream: Stream,
    sizes: RefCell<HashMap<Address, usize>>,
    room: Cell<usize>,
}

impl<'a> Heap<'a> {
    pub fn new(session: &Session<'a>) -> Result<Self> {
        let (driver, room) = (session.driver, Cell::new(session.limits.heap_bytes));
        Ok(Self {
            driver,
            stream: driver.create_stream(stream_flag::NON_BLOCKING, 0)?,
            sizes: RefCell::default(),
            room,
        })
    }

    /// Null if there is no room.
    pub fn allocate(&self, size: usize) -> Result<Address, Ending> {
        let size = size.max(1);
        let Some(room) = self.room.get().checked_sub(size) else { return Ok(0) };
        let allocated = self.driver.allocate_stream_ordered(size, self.stream);
        match allocated.and_then(|address| self.driver.synchronize_stream(self.stream).map(|()| address)) {
            Ok(address) => {
                self.room.set(room);
                self.sizes.borrow_mut().insert(address, size);
                Ok(address)
            }
            Err(error @ (Error::NOT_SUPPORTED | Error::CALL_REQUIRES_NEWER_DRIVER)) => {
                Err(Ending::Failure(format!("malloc needs a device and a driver with memory pools: {error}")))
            }
            // A fault is reported by itself.
            Err(_) => Ok(0),
        }
    }

    pub fn free(&self, address: Address) -> Result<(), Ending> {
        if address == 0 {
            return Ok(());
        }
        let unknown = || Ending::Failure(format!("the program freed {address:#x}, which malloc has not handed out"));
        self.room.set(self.room.get() + self.sizes.borrow_mut().remove(&address).ok_or_else(unknown)?);
        // SAFETY: the host never touches it. The call fails only after a fault, and that is reported by itself.
        _ = unsafe { self.driver.free_stream_ordered(address, self.stream) };
        Ok(())
    }
}
