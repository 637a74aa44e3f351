//! A typed call for each of the driver's functions, under the name that it is exported by.
//!
//! The build script writes them from the table of functions. Each is looked up when first called, since an old driver
//! lacks the new ones; a call of one that is missing gives `CALL_REQUIRES_NEWER_DRIVER`.
//!
//! A `_v2` name is usually the function as the reference describes it, and the plain name an older form. Where CUDA 13
//! has added a newer form again (`cuEventElapsedTime`, `cuMemPrefetchAsync`, `cuMemAdvise`), every driver exports the
//! plain one.

use std::ffi::CStr;
use std::sync::OnceLock;

use libloading::os::unix::Library;
use ptxkit_cuda_abi::per_thread::default_stream_is_per_thread;
use ptxkit_cuda_abi::{Error, Result, c_types as c};

/// The functions of one loaded driver.
///
/// # Safety
/// Each method asks of its caller what the CUDA driver API reference asks for that function.
pub struct Symbols {
    /// Never unloaded.
    library: Library,
    /// The address of each symbol that has been looked up, or `None` if the driver lacks it.
    slots: Box<[OnceLock<Option<Untyped>>; calls::SLOTS]>,
}

/// The functions that the table marks `safe`, with references in place of pointers.
#[derive(Clone, Copy)]
pub struct SafeSymbols<'a>(&'a Symbols);

type Untyped = unsafe extern "C" fn();

impl Symbols {
    pub(crate) fn new(library: Library) -> Self {
        Self { library, slots: Box::new([const { OnceLock::new() }; calls::SLOTS]) }
    }

    pub fn safe(&self) -> SafeSymbols<'_> {
        SafeSymbols(self)
    }

    /// Looks every function up now, so that later calls need not wait for the dynamic loader's lock.
    pub fn look_up_all(&self) {
        self.find_all();
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.look_up(name.as_bytes()).is_some()
    }

    /// Finds the first of `names` that the driver has, and keeps the answer in `slot`.
    fn find(&self, slot: usize, names: &[&CStr]) -> Result<Untyped> {
        let look_up = || names.iter().find_map(|name| self.look_up(name.to_bytes_with_nul()));
        self.slots[slot].get_or_init(look_up).ok_or(Error::CALL_REQUIRES_NEWER_DRIVER)
    }

    /// Finds a function, or its per-thread twin for a caller that was itself entered through one. It uses two slots.
    fn find_either(&self, slot: usize, name: &CStr, twin: &CStr) -> Result<Untyped> {
        if default_stream_is_per_thread() { self.find(slot + 1, &[twin, name]) } else { self.find(slot, &[name]) }
    }

    fn look_up(&self, name: &[u8]) -> Option<Untyped> {
        // SAFETY: a driver exports only functions under these names, and each gets its true type before it is called.
        unsafe { self.library.get(name) }.ok().map(|symbol| *symbol)
    }
}

#[expect(non_snake_case, clippy::too_many_arguments, reason = "the C names and signatures")]
#[expect(clippy::missing_safety_doc, reason = "the note on `Symbols` covers each")]
#[expect(clippy::undocumented_unsafe_blocks, reason = "each has the type in its row, and passes on the contract")]
#[expect(clippy::not_unsafe_ptr_arg_deref, reason = "in a `safe` row, the driver only looks a `void *` up")]
mod calls {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/calls.rs"));
}
