//! One stretch of memory that the device may touch.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use crate::arena::OpenPages;
use crate::spares::Recycled;
use crate::{Claim, Physical, Storage};

/// One allocation, variable or stretch of registered memory.
///
/// Kernels and the host share its bytes with no lock, as they do on a GPU. If a program lets one of them race with
/// [`Self::read`] or [`Self::write`], Rust's rules call the result undefined, and nothing here can rule that out. On
/// every host it gives some mix of old and new bytes. Those are never trusted: an address made of them is checked.
#[derive(Debug)]
pub struct Range {
    pub(crate) id: u64,
    pub(crate) start: u64,
    pub(crate) size: u64,
    pub(crate) kind: Kind,
    pub(crate) owner: Owner,
    /// For a small block that the host may touch too, which would else pass for pageable memory beyond its end.
    pub(crate) _claim: Option<Claim>,
    pub(crate) backing: Backing,
}

#[derive(Debug)]
pub(crate) enum Backing {
    /// The program's own memory.
    Lent,
    Pageable {
        is_writable: bool,
    },
    Storage(Storage),
    Recycled(Recycled),
    Pages(OpenPages),
    /// A small block of the heap. Such a range is not in the table, and its bytes may pass to another block.
    Slot {
        _chunk: Arc<Storage>,
        address: u64,
    },
    Physical(Arc<Physical>, Rights),
}

/// A bit for each device that may read a mapping, and for each that may write it too.
#[derive(Debug)]
pub(crate) struct Rights {
    readers: AtomicU64,
    writers: AtomicU64,
}

impl Rights {
    pub fn of(devices: u64) -> Self {
        Self { readers: devices.into(), writers: devices.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// From `cuMemAlloc`.
    Device,
    Managed,
    /// Host memory from `cuMemHostAlloc`.
    Pinned,
    /// The program's own memory, lent by `cuMemHostRegister`.
    Registered,
    /// The program's own memory, where the process has opened all of it. Such a range is not in the table.
    Pageable,
    /// From `malloc` in a kernel.
    Heap,
    /// A module's `.global` variable.
    Variable,
    /// A module's `.const` variable, which only the host may write.
    Constant,
    /// Device memory from `cuMemMap` or `cuIpcOpenMemHandle`, which other ranges or processes may have too.
    Mapped,
}

/// Whose destruction releases a range. The driver gives each context a number of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner(pub u64);

/// What a GPU's driver rounds each allocation up to.
const GRANULE: u64 = 512;

impl Kind {
    pub(crate) fn with_slack(self, size: u64) -> u64 {
        match self {
            Self::Registered | Self::Pageable | Self::Heap => size,
            _ => size.next_multiple_of(GRANULE),
        }
    }

    pub fn is_visible_to_host(self) -> bool {
        matches!(self, Self::Managed | Self::Pinned | Self::Registered | Self::Pageable)
    }
}

impl Range {
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Where the host finds the first byte.
    pub fn host_start(&self) -> u64 {
        match &self.backing {
            Backing::Lent | Backing::Pageable { .. } => self.start,
            Backing::Storage(storage) => storage.address(),
            Backing::Recycled(storage) => storage.address(),
            Backing::Pages(pages) => pages.address(),
            Backing::Slot { address, .. } => *address,
            Backing::Physical(memory, _) => memory.address(),
        }
    }

    /// A number that no other range of the table has had.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A bit for each device that may read it, or write it. Only a mapping and pageable memory withhold any.
    pub fn entitled(&self, to_write: bool) -> u64 {
        match &self.backing {
            Backing::Physical(_, Rights { readers, writers }) => {
                if to_write { writers } else { readers }.load(Ordering::Acquire)
            }
            Backing::Pageable { is_writable: false } if to_write => 0,
            _ => u64::MAX,
        }
    }

    /// Changes a mapping's rights. Kernels that have touched it already may go on with the old ones.
    pub fn entitle(&self, readers: u64, writers: u64) {
        if let Backing::Physical(_, rights) = &self.backing {
            rights.writers.store(writers, Ordering::Release);
            rights.readers.store(readers, Ordering::Release);
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The size that a GPU's allocator would round it up to. The bytes up to there belong to nothing else.
    pub fn size_with_slack(&self) -> u64 {
        self.kind.with_slack(self.size)
    }

    /// What it takes of the table's capacity. Physical memory counts for itself.
    pub(crate) fn allocated_size(&self) -> u64 {
        if matches!(self.backing, Backing::Lent | Backing::Physical(..)) { 0 } else { self.size }
    }

    pub fn end(&self) -> u64 {
        self.start + self.size
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn owner(&self) -> Owner {
        self.owner
    }

    pub fn contains(&self, address: u64, size: u64) -> bool {
        (self.start..=self.end()).contains(&address) && size <= self.end() - address
    }

    /// Copies `bytes` to `offset`.
    ///
    /// # Panics
    /// If they do not fit.
    pub fn write(&self, offset: u64, bytes: &[u8]) {
        let destination = self.pointer_to(offset, bytes.len());
        // SAFETY: the range keeps its bytes alive, and `pointer_to` checked the bounds. On races, see `Range`.
        unsafe { destination.copy_from(bytes.as_ptr(), bytes.len()) };
    }

    /// Fills `bytes` from `offset`.
    ///
    /// # Panics
    /// If the range ends too soon.
    pub fn read(&self, offset: u64, bytes: &mut [u8]) {
        let source = self.pointer_to(offset, bytes.len());
        // SAFETY: the range keeps its bytes alive, and `pointer_to` checked the bounds. On races, see `Range`.
        unsafe { source.copy_to(bytes.as_mut_ptr(), bytes.len()) };
    }

    /// Reads an integer of 4 or 8 bytes atomically, and with it what was written before it.
    ///
    /// # Panics
    /// If it is misaligned or does not fit.
    pub fn load_word(&self, offset: u64, size: usize) -> u64 {
        let word = self.word_at(offset, size);
        // SAFETY: the range keeps its bytes alive, and `word_at` checked them. On races, see `Range`.
        unsafe {
            match size {
                4 => AtomicU32::from_ptr(word.cast()).load(Ordering::Acquire).into(),
                _ => AtomicU64::from_ptr(word.cast()).load(Ordering::Acquire),
            }
        }
    }

    /// Writes what [`Self::load_word`] reads, and panics as it does.
    pub fn store_word(&self, offset: u64, size: usize, value: u64) {
        let word = self.word_at(offset, size);
        // SAFETY: the range keeps its bytes alive, and `word_at` checked them. On races, see `Range`.
        unsafe {
            match size {
                4 => AtomicU32::from_ptr(word.cast()).store(value as u32, Ordering::Release),
                _ => AtomicU64::from_ptr(word.cast()).store(value, Ordering::Release),
            }
        }
    }

    fn word_at(&self, offset: u64, size: usize) -> *mut u8 {
        let word = self.pointer_to(offset, size);
        assert!(matches!(size, 4 | 8) && word.addr().is_multiple_of(size), "{word:?} is no word of {size} bytes");
        word
    }

    fn pointer_to(&self, offset: u64, size: usize) -> *mut u8 {
        let address = self.start.wrapping_add(offset);
        assert!(self.contains(address, size as u64), "{size} bytes at offset {offset} leave {self:?}");
        std::ptr::with_exposed_provenance_mut((self.host_start() + offset) as usize)
    }
}
