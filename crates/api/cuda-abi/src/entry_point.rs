//! Entry points that come in families: those with a twin for the per-thread default stream, and those that we lack.

use std::sync::Once;

use crate::boundary::say;
use crate::error::Error;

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
                $crate::per_thread::with_per_thread_default_stream(|| unsafe { $name($($parameter),*) })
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
