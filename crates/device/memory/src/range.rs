//! One stretch of memory that the device may touch.

use crate::Storage;
use crate::arena::OpenPages;
use crate::spares::Recycled;

/// One allocation, variable or stretch of registered memory.
///
/// Kernels and the host share its bytes with no lock, as they do on a GPU. If a program lets one of them race with
/// [`Self::read`] or [`Self::write`], Rust's rules call the result undefined, and nothing here can rule that out. On
/// every host it gives some mix of old and new bytes. Those are never trusted: an address made of them is checked.
#[derive(Debug)]
pub struct Range {
    pub(crate) start: u64,
    pub(crate) size: u64,
    pub(crate) kind: Kind,
    pub(crate) owner: Owner,
    pub(crate) backing: Backing,
}

#[derive(Debug)]
pub(crate) enum Backing {
    /// The program's own memory.
    Lent,
    Storage(Storage),
    Recycled(Recycled),
    Pages(OpenPages),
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
    /// From `malloc` in a kernel.
    Heap,
    /// A module's `.global` variable.
    Variable,
    /// A module's `.const` variable, which only the host may write.
    Constant,
}

/// Whose destruction releases a range. The driver gives each context a number of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner(pub u64);

/// What a GPU's driver rounds each allocation up to.
const GRANULE: u64 = 512;

impl Kind {
    pub(crate) fn with_slack(self, size: u64) -> u64 {
        match self {
            Self::Registered | Self::Heap => size,
            _ => size.next_multiple_of(GRANULE),
        }
    }

    pub fn is_visible_to_host(self) -> bool {
        matches!(self, Self::Managed | Self::Pinned | Self::Registered)
    }
}

impl Range {
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Where the host finds the first byte.
    pub fn host_start(&self) -> u64 {
        match &self.backing {
            Backing::Lent => self.start,
            Backing::Storage(storage) => storage.address(),
            Backing::Recycled(storage) => storage.address(),
            Backing::Pages(pages) => pages.address(),
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The size that a GPU's allocator would round it up to. The bytes up to there belong to nothing else.
    pub fn size_with_slack(&self) -> u64 {
        self.kind.with_slack(self.size)
    }

    /// What it takes of the table's capacity.
    pub(crate) fn allocated_size(&self) -> u64 {
        if self.kind == Kind::Registered { 0 } else { self.size }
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

    fn pointer_to(&self, offset: u64, size: usize) -> *mut u8 {
        let address = self.start.wrapping_add(offset);
        assert!(self.contains(address, size as u64), "{size} bytes at offset {offset} leave {self:?}");
        std::ptr::with_exposed_provenance_mut((self.host_start() + offset) as usize)
    }
}
