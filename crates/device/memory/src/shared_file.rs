//! Memory that other processes can map.
//!
//! It is a `memfd`, so it has no name in the file system, and goes when its last user does. Another process gets it as
//! a descriptor, or opens this process's descriptor under `/proc`, which Linux allows only to the same user.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::sync::atomic::AtomicU64;

use memmap2::MmapRaw;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

/// The bytes follow a header that takes this much room.
const HEADER_ROOM: u64 = 4096;
const MARK: u64 = u64::from_le_bytes(*b"ptxkit\0\x01");
/// With these, no process can cut the file short under another's mapping.
const SEALS: libc::c_int = libc::F_SEAL_SHRINK | libc::F_SEAL_GROW | libc::F_SEAL_SEAL;

#[derive(Debug)]
pub struct SharedFile {
    file: File,
    map: MmapRaw,
    header: Header,
    identity: u64,
}

/// What a file stands for. One kind cannot be opened as another.
#[derive(Clone, Copy)]
pub enum Content {
    /// From `cuMemAlloc` or a pool.
    Allocation,
    /// From `cuMemCreate`.
    Physical,
    Pool,
    Event,
}

/// Tells another process where to find a file, for as long as this one has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Ticket {
    process: u32,
    descriptor: RawFd,
    /// The file's inode, since both the numbers above are used again.
    identity: u64,
}

#[derive(Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    mark: u64,
    content: u32,
    board: u32,
    size: u64,
}

impl SharedFile {
    /// A file of `size` zeros, which belongs to the device with the number `board`.
    pub fn create(content: Content, board: u8, size: u64) -> io::Result<Self> {
        // SAFETY: the name is a C string, and a descriptor that the call returns is new.
        let file = unsafe {
            let descriptor = libc::memfd_create(c"ptxkit".as_ptr(), libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING);
            File::from_raw_fd(checked(descriptor)?)
        };
        file.set_permissions(Permissions::from_mode(0o600))?;
        file.set_len(length_for(size).ok_or(ErrorKind::OutOfMemory)?)?;
        file.write_all_at(Header { mark: MARK, content: content as u32, board: board.into(), size }.as_bytes(), 0)?;
        // SAFETY: the descriptor is open, and the command takes an integer.
        checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, SEALS) })?;
        Self::map(file, content)
    }

    /// Opens a file by a descriptor that the program goes on owning. Any number is harmless.
    pub fn from_descriptor(descriptor: RawFd, content: Content) -> io::Result<Self> {
        // SAFETY: the command takes an integer, and a descriptor that it returns is new.
        let file = unsafe { File::from_raw_fd(checked(libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0))?) };
        Self::map(file, content)
    }

    /// Opens another process's file. Any ticket is harmless.
    pub fn from_ticket(ticket: Ticket, content: Content) -> io::Result<Self> {
        let path = format!("/proc/{}/fd/{}", ticket.process, ticket.descriptor);
        // Merely to open a pipe or a device has effects.
        if !fs::read_link(&path)?.as_os_str().as_encoded_bytes().starts_with(b"/memfd:ptxkit ") {
            return Err(ErrorKind::NotFound.into());
        }
        let opened = Self::map(File::options().read(true).write(true).open(path)?, content)?;
        if opened.identity == ticket.identity { Ok(opened) } else { Err(ErrorKind::NotFound.into()) }
    }

    /// A new descriptor, for the program to pass on and to close.
    pub fn export(&self) -> io::Result<OwnedFd> {
        self.file.try_clone().map(OwnedFd::from)
    }

    pub fn ticket(&self) -> Ticket {
        Ticket { process: std::process::id(), descriptor: self.file.as_raw_fd(), identity: self.identity }
    }

    /// A number that is the same in every process, and that no other file has.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    pub fn board(&self) -> u8 {
        self.header.board as u8
    }

    pub fn size(&self) -> u64 {
        self.header.size
    }

    /// The bytes, for a file that holds counters and is never given to kernels.
    pub fn counters(&self) -> &[AtomicU64] {
        let start = std::ptr::with_exposed_provenance(self.address() as usize);
        // SAFETY: the bytes are aligned and mapped for as long as `self` lives, and every process uses them as atomics.
        unsafe { std::slice::from_raw_parts(start, self.size() as usize / size_of::<u64>()) }
    }

    pub(crate) fn address(&self) -> u64 {
        self.map.as_mut_ptr().expose_provenance() as u64 + HEADER_ROOM
    }

    fn map(file: File, content: Content) -> io::Result<Self> {
        let (mut header, metadata) = (Header::new_zeroed(), file.metadata()?);
        // SAFETY: the descriptor is open, and the command takes no argument.
        let seals = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GET_SEALS) };
        let is_sealed = seals >= 0 && seals & SEALS == SEALS;
        let is_ours = is_sealed && file.read_exact_at(header.as_mut_bytes(), 0).is_ok() && header.mark == MARK;
        if !is_ours || header.content != content as u32 || length_for(header.size) != Some(metadata.len()) {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(Self { map: MmapRaw::map_raw(&file)?, file, header, identity: metadata.ino() })
    }
}

impl Ticket {
    pub const SIZE: usize = size_of::<Self>();

    pub fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        zerocopy::transmute!(bytes)
    }

    pub fn to_bytes(self) -> [u8; Self::SIZE] {
        zerocopy::transmute!(self)
    }

    pub fn is_of_this_process(self) -> bool {
        self.process == std::process::id()
    }
}

/// The bytes are rounded up, which leaves room for any slack.
fn length_for(size: u64) -> Option<u64> {
    size.checked_next_multiple_of(HEADER_ROOM)?.checked_add(HEADER_ROOM)
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn a_ticket_and_a_descriptor_lead_to_the_same_bytes_which_only_the_owner_may_open() {
        let file = SharedFile::create(Content::Event, 3, 16).unwrap();
        file.counters()[1].store(7, Relaxed);
        let by_ticket = SharedFile::from_ticket(file.ticket(), Content::Event).unwrap();
        let by_descriptor = SharedFile::from_descriptor(file.export().unwrap().as_raw_fd(), Content::Event).unwrap();
        for other in [by_ticket, by_descriptor] {
            assert_eq!((other.board(), other.size(), other.counters()[1].load(Relaxed)), (3, 16, 7));
        }
        assert_eq!(file.file.metadata().unwrap().mode() & 0o777, 0o600);
        assert!(file.file.set_len(0).is_err());
    }

    #[test]
    fn another_kind_of_file_is_refused_and_so_is_one_that_has_gone() {
        let (file, ordinary) = (SharedFile::create(Content::Pool, 0, 0).unwrap(), File::open("/dev/null").unwrap());
        let ticket = file.ticket();
        assert!(SharedFile::from_ticket(ticket, Content::Event).is_err());
        assert!(SharedFile::from_ticket(Ticket { descriptor: ordinary.as_raw_fd(), ..ticket }, Content::Pool).is_err());
        assert!(SharedFile::from_descriptor(ordinary.as_raw_fd(), Content::Pool).is_err());
        assert!(SharedFile::from_descriptor(-1, Content::Pool).is_err());
        drop(file);
        let _successor = SharedFile::create(Content::Pool, 0, 0).unwrap();
        assert!(SharedFile::from_ticket(ticket, Content::Pool).is_err());
    }
}
