//! Device memory that exists apart from any address, so that several ranges, or several processes, can have it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::range::{Backing, Rights};
use crate::spares::Recycled;
use crate::{Content, Kind, MemoryError, MemoryTable, Owner, Range, SharedFile, Ticket, Watcher};

#[derive(Debug)]
pub struct Physical {
    bytes: Bytes,
    size: u64,
    /// The sum in which the size counts, unless another process has allocated the memory.
    account: Option<Arc<AtomicU64>>,
}

#[derive(Debug)]
enum Bytes {
    Private(Recycled),
    Shared(SharedFile),
}

impl Physical {
    /// Another process's memory.
    pub fn imported(file: SharedFile) -> Arc<Self> {
        Arc::new(Self { size: file.size(), bytes: Bytes::Shared(file), account: None })
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// `None` if no other process can have it.
    pub fn file(&self) -> Option<&SharedFile> {
        if let Bytes::Shared(file) = &self.bytes { Some(file) } else { None }
    }

    pub(crate) fn address(&self) -> u64 {
        match &self.bytes {
            Bytes::Private(storage) => storage.address(),
            Bytes::Shared(file) => file.address(),
        }
    }
}

impl Drop for Physical {
    fn drop(&mut self) {
        self.account.iter().for_each(|sum| _ = sum.fetch_sub(self.size, Ordering::Relaxed));
    }
}

impl MemoryTable {
    /// Allocates memory with no address. If it is given the number of its device, it can be shared.
    pub fn create_physical(&self, size: u64, board: Option<u8>) -> Result<Arc<Physical>, MemoryError> {
        let state = self.state.write();
        if size > self.room(&state) {
            return Err(MemoryError::Exhausted(size));
        }
        let bytes = match board {
            Some(board) => Bytes::Shared(SharedFile::create(Content::Physical, board, size)?),
            None => Bytes::Private(self.spares.take(size as usize).ok_or(MemoryError::Exhausted(size))?),
        };
        Ok(self.charged(bytes, size))
    }

    /// Adds a range for the first `size` bytes of `memory`. No device may touch it until it is given rights.
    pub fn map(&self, start: u64, size: u64, memory: Arc<Physical>, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        // A whole number of granules has no slack, which could reach beyond the memory.
        if size > memory.size || size != Kind::Mapped.with_slack(size) || start.checked_add(size).is_none() {
            return Err(MemoryError::BadRange);
        }
        let backing = Backing::Physical(memory, Rights::of(0));
        let added = self.state.write().insert(start, size, Kind::Mapped, owner, backing);
        added.inspect(|range| self.tell(range, Watcher::added))
    }

    /// Adds a range for another process's allocation, at an address of the table's choice.
    pub fn import(&self, file: SharedFile, kind: Kind, owner: Owner) -> Result<Arc<Range>, MemoryError> {
        let (size, mut state) = (file.size(), self.state.write());
        let start = state.take_address(self, kind.with_slack(size), 1).ok_or(MemoryError::Exhausted(size))?;
        let backing = Backing::Physical(Physical::imported(file), Rights::of(u64::MAX));
        let added = state.insert(start, size, kind, owner, backing);
        drop(state);
        added.inspect(|range| self.tell(range, Watcher::added))
    }

    /// Moves the bytes of the allocation at `start` to a shared file, unless they are in one.
    ///
    /// It waits until nothing holds the range, so the caller must not. Kernels and copies that come later find the
    /// bytes in their new place.
    pub fn share(&self, start: u64, board: u8) -> Result<Ticket, MemoryError> {
        loop {
            let mut state = self.state.write();
            let range = state.ranges.get_mut(&start).filter(|range| range.kind == Kind::Device);
            let range = range.ok_or(MemoryError::NotAllocated(start))?;
            if let Backing::Physical(memory, _) = &range.backing {
                return memory.file().map(SharedFile::ticket).ok_or(MemoryError::NotAllocated(start));
            }
            let Some(range) = Arc::get_mut(range) else {
                drop(state);
                std::thread::sleep(Duration::from_micros(50));
                continue;
            };
            let (file, size) = (SharedFile::create(Content::Allocation, board, range.size)?, range.size);
            // SAFETY: both have that many bytes, and nothing else can reach either.
            unsafe { copy_unless_zero(file.address(), range.host_start(), size as usize) };
            range.backing = Backing::Physical(self.charged(Bytes::Shared(file), size), Rights::of(u64::MAX));
            state.allocated -= size;
        }
    }

    fn charged(&self, bytes: Bytes, size: u64) -> Arc<Physical> {
        self.physical_bytes.fetch_add(size, Ordering::Relaxed);
        Arc::new(Physical { bytes, size, account: Some(Arc::clone(&self.physical_bytes)) })
    }
}

/// Copies to zeroed memory. Pages that nothing has written then still take no room.
///
/// # Safety
/// Each address has `size` bytes, which nothing else uses meanwhile.
unsafe fn copy_unless_zero(to: u64, from: u64, size: usize) {
    const ZEROS: [u8; 4096] = [0; 4096];
    let [to, from] = [to, from].map(|address| std::ptr::with_exposed_provenance_mut::<u8>(address as usize));
    // SAFETY: the contract above.
    let (to, from) = unsafe { (std::slice::from_raw_parts_mut(to, size), std::slice::from_raw_parts(from, size)) };
    for (to, from) in to.chunks_mut(ZEROS.len()).zip(from.chunks(ZEROS.len())) {
        if *from != ZEROS[..from.len()] {
            to.copy_from_slice(from);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWNER: Owner = Owner(1);

    #[test]
    fn physical_memory_counts_once_for_as_long_as_a_range_has_it() {
        let (table, mut byte) = (MemoryTable::new(1 << 20), [0]);
        let memory = table.create_physical(4096, None).unwrap();
        let [first, second] = [1 << 40, 2 << 40].map(|at| table.map(at, 4096, Arc::clone(&memory), OWNER).unwrap());
        assert_eq!(table.map(3 << 40, 8192, memory, OWNER).unwrap_err(), MemoryError::BadRange);
        first.write(9, &[7]);
        second.read(9, &mut byte);
        assert_eq!((byte, table.available()), ([7], (1 << 20) - 4096));
        assert!(!table.is_open_to(&first, 0));
        drop((first, second));
        table.free_all_of(OWNER);
        assert_eq!(table.available(), 1 << 20);
    }

    #[test]
    fn sharing_waits_for_whatever_holds_the_range_and_keeps_its_bytes() {
        let (table, mut byte) = (MemoryTable::new(1 << 20), [0]);
        let held = table.allocate(10_000, Kind::Device, OWNER).unwrap();
        let start = held.start();
        let writer = std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(5));
            held.write(9999, &[7]);
        });
        let ticket = table.share(start, 0).unwrap();
        writer.join().unwrap();
        assert_eq!((table.share(start, 0), table.available()), (Ok(ticket), (1 << 20) - 10_000));
        let file = SharedFile::from_ticket(ticket, Content::Allocation).unwrap();
        table.import(file, Kind::Mapped, OWNER).unwrap().read(9999, &mut byte);
        assert_eq!(byte, [7]);
        table.free(start, &[Kind::Device]).unwrap();
        assert_eq!(table.available(), 1 << 20);
    }
}
