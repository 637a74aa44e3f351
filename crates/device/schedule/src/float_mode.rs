//! Keeps the host program's floating-point mode away from kernels.
//!
//! A program may change its rounding mode, and one linked with `-ffast-math` flushes subnormals from the start. Our
//! threads inherit that.

use std::ffi::c_int;
use std::marker::PhantomData;

/// Room for C's `fenv_t` on any host.
#[repr(C, align(16))]
struct Environment([u8; 64]);

/// `FE_DFL_ENV` in glibc and musl.
const DEFAULT: *const Environment = std::ptr::without_provenance(usize::MAX);

#[link(name = "m")]
unsafe extern "C" {
    fn fegetenv(environment: *mut Environment) -> c_int;
    fn fesetenv(environment: *const Environment) -> c_int;
}

/// Holds this thread in the default mode until it is dropped.
pub struct DefaultFloatMode {
    saved: Environment,
    _on_one_thread: PhantomData<*const ()>,
}

impl DefaultFloatMode {
    pub fn enter() -> Self {
        let mut saved = Environment([0; 64]);
        // SAFETY: `saved` is large enough, and the default mode is the one that Rust assumes.
        unsafe {
            fegetenv(&mut saved);
            fesetenv(DEFAULT);
        }
        Self { saved, _on_one_thread: PhantomData }
    }
}

impl Drop for DefaultFloatMode {
    fn drop(&mut self) {
        // SAFETY: this is the mode that the thread had.
        unsafe { fesetenv(&self.saved) };
    }
}
