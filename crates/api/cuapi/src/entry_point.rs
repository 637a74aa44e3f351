//! Entry points that come in families: those with a twin for the per-thread default stream, and those that we lack.

use std::cell::Cell;
use std::sync::{Once, OnceLock};

use crate::boundary::say;
use crate::{Driver, Error, Result};

thread_local! {
    static IS_PER_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// What the reference appends to a function's name when its null stream is the thread's own.
pub const PER_THREAD_SUFFIXES: [&str; 2] = ["_ptsz", "_ptds"];

/// Whether this library was entered through a name with one of the [`PER_THREAD_SUFFIXES`].
pub fn default_stream_is_per_thread() -> bool {
    IS_PER_THREAD.get()
}

#[doc(hidden)]
pub fn with_per_thread_default_stream<T>(call: impl FnOnce() -> T) -> T {
    let before = IS_PER_THREAD.replace(true);
    let result = call();
    IS_PER_THREAD.set(before);
    result
}

/// Exports each function under its own name, and with the suffix too.
#[macro_export]
macro_rules! with_per_thread_twin {
    ($suffix:literal $($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $crate::Status $body

        const _: () = {
            #[unsafe(export_name = concat!(stringify!($name), $suffix))]
            unsafe extern "C" fn twin($($parameter: $type),*) -> $crate::Status {
                // SAFETY: the two have one contract.
                $crate::entry_point::with_per_thread_default_stream(|| unsafe { $name($($parameter),*) })
            }
        };
    )*};
}

/// Exports functions that ignore their arguments, say their name once, and pass `NOT_SUPPORTED` through `$finish`.
#[macro_export]
macro_rules! unsupported_entry_points {
    ($finish:path: $($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> $crate::Status {
            static SAID: std::sync::Once = std::sync::Once::new();
            $finish($crate::entry_point::refuse(stringify!($name), &SAID))
        }
    )*};
}

#[doc(hidden)]
pub fn refuse(name: &str, said: &Once) -> Error {
    said.call_once(|| say(format_args!("{name} is not supported")));
    Error::NOT_SUPPORTED
}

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
