//! Reads the format and the arguments of a kernel's `printf` from the thread's memory.

use ptxkit_printf::{Arguments, Dialect};

use crate::Cause;
use crate::translate::AddressSpaces;

/// Generic addresses as one thread sees them.
pub struct ThreadMemory<'a> {
    pub spaces: &'a AddressSpaces<'a>,
    pub thread: u32,
}

impl ThreadMemory<'_> {
    /// The bytes before the first NUL, or the first `limit` of them.
    pub fn string(&self, address: u64, limit: usize) -> Result<Vec<u8>, Cause> {
        let bytes = (0..limit as u64).map(|offset| self.read(address.wrapping_add(offset)).map(|[byte]| byte));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn read<const N: usize>(&self, address: u64) -> Result<[u8; N], Cause> {
        let mut bytes = [0; N];
        self.spaces.read(address, &mut bytes, self.thread).map(|()| bytes)
    }
}

/// The text, and the number of arguments that went into it.
pub fn format(memory: &ThreadMemory<'_>, format: u64, arguments: u64) -> Result<(Vec<u8>, u32), Cause> {
    let format = memory.string(format, usize::MAX)?;
    let mut buffer = ArgumentBuffer { memory, next: arguments, count: 0, fault: None };
    // Like a GPU, the device drops output that it has no room for.
    let text = ptxkit_printf::format(&format, Dialect::Kernel, &mut buffer).unwrap_or_default();
    buffer.fault.map_or(Ok((text, buffer.count)), Err)
}

/// The arguments of `vprintf`, which lie in the thread's memory, each aligned to its size.
struct ArgumentBuffer<'a> {
    memory: &'a ThreadMemory<'a>,
    next: u64,
    count: u32,
    /// The first bad read. A bad read gives zeros.
    fault: Option<Cause>,
}

impl ArgumentBuffer<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let address = self.next.checked_next_multiple_of(N as u64).unwrap_or(u64::MAX);
        (self.next, self.count) = (address.saturating_add(N as u64), self.count + 1);
        self.unless_faulty(self.memory.read(address)).unwrap_or([0; N])
    }

    fn unless_faulty<T>(&mut self, read: Result<T, Cause>) -> Option<T> {
        read.map_err(|cause| _ = self.fault.get_or_insert(cause)).ok()
    }
}

impl Arguments for ArgumentBuffer<'_> {
    fn int(&mut self) -> i32 {
        i32::from_le_bytes(self.take())
    }

    fn long(&mut self) -> u64 {
        u64::from_le_bytes(self.take())
    }

    fn string(&mut self, limit: Option<usize>) -> Vec<u8> {
        match self.long() {
            0 => b"(null)".to_vec(),
            address => self.unless_faulty(self.memory.string(address, limit.unwrap_or(usize::MAX))).unwrap_or_default(),
        }
    }
}
