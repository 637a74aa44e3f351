//! Finding a driver's function.

use std::sync::OnceLock;

use ptxkit_cuda_abi::per_thread::{PER_THREAD_SUFFIXES, default_stream_is_per_thread};
use ptxkit_cuda_abi::{Error, Result};

use crate::Driver;

/// One function of one driver, which is looked up when first called, since an old driver lacks the new ones.
pub struct EntryPoint<F>([OnceLock<Option<F>>; 2]);

impl<F: Copy> EntryPoint<F> {
    pub const fn unresolved() -> Self {
        Self([OnceLock::new(), OnceLock::new()])
    }

    /// Gives the per-thread twin, if there is one, to a caller that was itself entered through its twin.
    ///
    /// # Safety
    /// `F` is a pointer to a function with the signature that the API reference gives for `name`.
    pub unsafe fn of(&self, driver: &Driver, name: &str) -> Result<F> {
        // SAFETY: the contract above.
        unsafe { driver.symbols.resolve(self, name) }
    }

    pub(crate) fn get_or_find(&self, name: &str, find: impl Fn(&str) -> Option<F>) -> Result<F> {
        let is_per_thread = default_stream_is_per_thread();
        let twin = || PER_THREAD_SUFFIXES.iter().find_map(|suffix| find(&format!("{name}{suffix}")));
        let find = || is_per_thread.then(twin).flatten().or_else(|| find(name));
        self.0[usize::from(is_per_thread)].get_or_init(find).ok_or(Error::CALL_REQUIRES_NEWER_DRIVER)
    }
}
