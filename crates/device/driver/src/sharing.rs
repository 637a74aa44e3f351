//! Sharing allocations with other processes, and the two ways in which anything gets to one: a descriptor or a ticket.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::io::{self, ErrorKind};
use std::os::fd::{IntoRawFd, RawFd};

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, IpcHandle, Result, require};
use ptxkit_memory::{Content, Kind, Owner, SharedFile, Ticket};

use crate::allocation::code_of;
use crate::location::check_handle_type;
use crate::{Allocation, Driver};

/// `CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS`.
const ENABLE_PEER_ACCESS: c_uint = 1;

/// The allocations of other processes that are open here, by their address here.
#[derive(Default)]
pub(crate) struct Imports(Mutex<BTreeMap<Address, Import>>);

struct Import {
    owner: Owner,
    ticket: Ticket,
    /// How many times the program has yet to close it.
    references: usize,
}

impl Driver {
    /// The handle is for all of the allocation that holds `address`.
    pub fn export_allocation(&self, address: Address) -> Result<IpcHandle> {
        self.current()?;
        let allocation = self.allocation_at(address).filter(|it| it.is_ipc_capable).ok_or(Error::INVALID_VALUE)?;
        Ok(handle_of(self.share(&allocation)?, 0))
    }

    pub fn open_allocation(&self, handle: &IpcHandle, flags: c_uint) -> Result<Address> {
        let (context, (ticket, pool)) = (self.current()?, contents_of(handle));
        require(flags <= ENABLE_PEER_ACCESS && pool == 0)?;
        let (owner, mut imports) = (context.owner, self.imports.0.lock());
        if let Some((&start, import)) = imports.iter_mut().find(|(_, it)| (it.owner, it.ticket) == (owner, ticket)) {
            import.references += 1;
            return Ok(start);
        }
        let file = open_foreign(ticket, Content::Allocation)?;
        if flags != ENABLE_PEER_ACCESS && file.board() != self.board(context.device)? {
            return Err(Error::PEER_ACCESS_NOT_ENABLED);
        }
        let start = self.memory.import(file, Kind::Mapped, owner).map_err(code_of)?.start();
        self.note_exported(start);
        imports.insert(start, Import { owner, ticket, references: 1 });
        Ok(start)
    }

    /// The last call for an address waits, as a free does.
    pub fn close_allocation(&self, start: Address) -> Result<()> {
        self.current()?;
        self.check_no_capture_minds()?;
        let mut imports = self.imports.0.lock();
        let import = imports.get_mut(&start).ok_or(Error::INVALID_VALUE)?;
        import.references -= 1;
        if import.references > 0 {
            return Ok(());
        }
        imports.remove(&start);
        drop(imports);
        self.release(start, &[Kind::Mapped], Error::INVALID_VALUE)
    }

    /// Lets other processes open an allocation. The first call waits for the kernels and copies that are using it.
    pub(crate) fn share(&self, allocation: &Allocation) -> Result<Ticket> {
        let ticket = self.memory.share(allocation.start, self.board(allocation.device)?).map_err(code_of)?;
        self.note_exported(allocation.start);
        Ok(ticket)
    }

    /// Tells the tool that other processes have a range too.
    pub(crate) fn note_exported(&self, start: Address) {
        self.tool.inspect(|tool| tool.memory_exported(start));
    }

    /// Opens a shareable handle, and gives the device that it is on.
    pub(crate) fn import_file(
        &self,
        handle: usize,
        handle_type: c_uint,
        content: Content,
    ) -> Result<(SharedFile, c_int)> {
        check_handle_type(handle_type)?;
        let descriptor = RawFd::try_from(handle).or(Err(Error::INVALID_VALUE))?;
        let file = SharedFile::from_descriptor(descriptor, content).map_err(refusal)?;
        let Some(device) = self.config.boards.iter().position(|&board| board == file.board()) else {
            say(format_args!("the shared memory is on CPU device {}, which this process does not see", file.board()));
            return Err(Error::NOT_SUPPORTED);
        };
        Ok((file, device as c_int))
    }
}

impl Imports {
    /// Forgets those that have gone with their context.
    pub fn forget(&self, owner: Owner) {
        self.0.lock().retain(|_, import| import.owner != owner);
    }
}

/// A descriptor for the program to own. Without a file, the object was not made to be shared.
pub(crate) fn export(file: Option<&SharedFile>, handle_type: c_uint) -> Result<RawFd> {
    check_handle_type(handle_type)?;
    file.ok_or(Error::INVALID_VALUE)?.export().map(IntoRawFd::into_raw_fd).map_err(refusal)
}

/// `pool` is the identity of the pool's file, or zero for what is in no pool.
pub(crate) fn handle_of(ticket: Ticket, pool: u64) -> IpcHandle {
    let mut handle = IpcHandle([0; _]);
    handle.0.iter_mut().zip(ticket.to_bytes().into_iter().chain(pool.to_ne_bytes())).for_each(|(to, byte)| *to = byte);
    handle
}

/// Undoes [`handle_of`].
pub(crate) fn contents_of(IpcHandle(bytes): &IpcHandle) -> (Ticket, u64) {
    let (ticket, pool) = (std::array::from_fn(|at| bytes[at]), std::array::from_fn(|at| bytes[Ticket::SIZE + at]));
    (Ticket::from_bytes(ticket), u64::from_ne_bytes(pool))
}

/// As with NVIDIA's driver, a process cannot open its own IPC handle.
pub(crate) fn open_foreign(ticket: Ticket, content: Content) -> Result<SharedFile> {
    if ticket.is_of_this_process() { Err(Error::INVALID_CONTEXT) } else { open(ticket, content) }
}

pub(crate) fn open(ticket: Ticket, content: Content) -> Result<SharedFile> {
    SharedFile::from_ticket(ticket, content).map_err(refusal)
}

/// A handle that leads to nothing is the program's mistake. Any other error is the system's, and needs explaining.
pub(crate) fn refusal(error: io::Error) -> Error {
    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidData) || error.raw_os_error() == Some(libc::EBADF)
    {
        return Error::INVALID_VALUE;
    }
    say(format_args!("cannot share memory with another process: {error}"));
    if error.kind() == ErrorKind::OutOfMemory { Error::OUT_OF_MEMORY } else { Error::OPERATING_SYSTEM }
}
