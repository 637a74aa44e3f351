//! The device code of each program and shared library in the process.
//!
//! Registering happens under the dynamic loader's lock, which a driver's threads may need. So it touches no device:
//! it copies all that it needs, and each device catches up when it is next used.

use std::ffi::{CStr, CString};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use anyhow::{Result, bail, ensure};
use parking_lot::Mutex;
use ptxkit_cuda_abi::Address;
use rustc_hash::FxHashMap;

use crate::abi::{Descriptor, requirement};
use crate::entries::{self, OffloadEntry};
use crate::item::POINTER_BYTES;
use crate::report::debug;

/// Device code reaches a `declare target link` variable through a pointer whose name ends like this. Under unified
/// shared memory it reaches every declared variable that way.
const REFERENCE_SUFFIX: &[u8] = b"_decl_tgt_ref_ptr";

/// In the order of their arrival, with the address of the descriptor.
static IMAGES: Mutex<Vec<(usize, Arc<Image>)>> = Mutex::new(Vec::new());
static CHANGES: AtomicU64 = AtomicU64::new(0);
/// Once an image has required unified shared memory, the process has it for good.
static NEED_UNIFIED_MEMORY: AtomicBool = AtomicBool::new(false);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Image {
    /// In words, for a fatbin's alignment, and with a NUL at the end, for PTX.
    pub code: Vec<u64>,
    /// By the host address that stands for the region.
    pub kernels: FxHashMap<Address, CString>,
    pub variables: Vec<Symbol>,
    /// Each names a device variable that holds the function's address.
    pub indirect_functions: Vec<Symbol>,
    /// Each names a device variable that holds the table's address.
    pub virtual_tables: Vec<Symbol>,
    requirements: u32,
}

pub struct Symbol {
    pub host: Address,
    pub size: u64,
    pub name: CString,
    /// For a variable that is the reference to another, the address of that one.
    pub referent: Option<Address>,
}

/// # Safety
/// All that the descriptor points to is valid.
pub unsafe fn register(descriptor: &Descriptor) -> Result<()> {
    // SAFETY: the contract above.
    let image = unsafe { Image::copy_of(descriptor) }?;
    debug!("Registered an image with {} kernels and {} variables", image.kernels.len(), image.variables.len());
    NEED_UNIFIED_MEMORY.fetch_or(image.requirements & requirement::UNIFIED_SHARED_MEMORY != 0, Ordering::Relaxed);
    IMAGES.lock().push((std::ptr::from_ref(descriptor).addr(), Arc::new(image)));
    CHANGES.fetch_add(1, Ordering::Release);
    Ok(())
}

pub fn unregister(descriptor: *const Descriptor) {
    if IS_EXITING.load(Ordering::Relaxed) {
        return;
    }
    debug!("Unregistered an image");
    IMAGES.lock().retain(|(address, _)| *address != descriptor.addr());
    CHANGES.fetch_add(1, Ordering::Release);
}

/// Keeps the images that are registered now through `exit`, since other threads may run regions to the very end.
pub fn keep_at_exit() {
    extern "C" fn note_exit() {
        IS_EXITING.store(true, Ordering::Relaxed);
    }
    // SAFETY: this library is never unloaded. Handlers run in reverse order, so this comes before the images' own.
    unsafe { libc::atexit(note_exit) };
}

/// A number that changes whenever [`registered`] does.
pub fn changes() -> u64 {
    CHANGES.load(Ordering::Acquire)
}

pub fn need_unified_memory() -> bool {
    NEED_UNIFIED_MEMORY.load(Ordering::Relaxed)
}

pub fn registered() -> Vec<Arc<Image>> {
    IMAGES.lock().iter().map(|(_, image)| Arc::clone(image)).collect()
}

impl Image {
    pub fn check_requirements(&self) -> Result<()> {
        ensure!(self.requirements & requirement::REVERSE_OFFLOAD == 0, "`requires reverse_offload` is not supported");
        Ok(())
    }

    /// # Safety
    /// As for [`register`].
    unsafe fn copy_of(descriptor: &Descriptor) -> Result<Self> {
        const LLVM_CONTAINER: &[u8] = b"\x10\xff\x10\xad";
        // SAFETY: the contract above.
        let parts = (descriptor.image_count == 1).then(|| unsafe {
            let image = &*descriptor.images;
            let more_entries = if image.entries == descriptor.entries { &[] } else { image.entries.get() };
            (image.code.get(), [descriptor.entries.get(), more_entries])
        });
        let Some((bytes, sections)) = parts.filter(|(bytes, _)| !bytes.starts_with(LLVM_CONTAINER)) else {
            bail!("this program's device code is packed for LLVM's libomptarget; link it with `ptxkit cc -fopenmp`");
        };
        let (words, rest) = bytes.as_chunks();
        let mut last = [0; size_of::<u64>()];
        last[..rest.len()].copy_from_slice(rest);
        let code = words.iter().copied().chain([last]).map(u64::from_ne_bytes).collect();

        let mut image = Self { code, ..Self::default() };
        for entry in [entries::read(sections[0])?, entries::read(sections[1])?].concat() {
            let OffloadEntry { host, name, size, flags, data } = entry;
            if flags & OffloadEntry::REQUIRES != 0 {
                image.requirements |= data;
            } else if host != 0 {
                // SAFETY: the contract above.
                let name = ptxkit_ptx::c_spelling(unsafe { CStr::from_ptr(name) });
                let is_reference = size == POINTER_BYTES && name.as_bytes().ends_with(REFERENCE_SUFFIX);
                // SAFETY: the contract above; such a variable is a pointer.
                let read = || unsafe { std::ptr::with_exposed_provenance::<Address>(host as usize).read() };
                let symbol = Symbol { host, size, name, referent: is_reference.then(read) };
                match size {
                    0 => drop(image.kernels.insert(host, symbol.name)),
                    _ if flags & OffloadEntry::INDIRECT != 0 => image.indirect_functions.push(symbol),
                    _ if flags & OffloadEntry::VIRTUAL_TABLE != 0 => image.virtual_tables.push(symbol),
                    _ => image.variables.push(symbol),
                }
            }
        }
        Ok(image)
    }
}
