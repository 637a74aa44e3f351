//! The Rust types that an entry point may take for each C type in its row of the table.

use std::ffi::c_void;

use crate::boundary::Out;
use crate::data::Address;

/// A Rust type that can stand for a parameter of type `C`.
#[diagnostic::on_unimplemented(
    message = "the function takes `{Self}` where its row in functions.table has `{C}`",
    label = "the row and the function differ"
)]
pub trait FromC<C> {
    /// # Safety
    /// A pointer is null, or is valid as the API reference asks for as long as the result is used.
    unsafe fn from_c(argument: C) -> Self;
}

macro_rules! conversions {
    ($([$($generic:ident)?] $c:ty => $rust:ty: |$argument:ident| $value:expr;)*) => {$(
        impl<$($generic)?> FromC<$c> for $rust {
            unsafe fn from_c($argument: $c) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    [T] T => T: |value| value;
    [T] *mut T => *const T: |pointer| pointer;
    // SAFETY: the contract of `from_c`.
    [T] *mut T => Out<T>: |pointer| unsafe { Out::new(pointer) };
    // SAFETY: the contract of `from_c`.
    [T] *mut T => Option<&mut T>: |pointer| unsafe { pointer.as_mut() };
    // SAFETY: the contract of `from_c`.
    [T] *mut T => Option<&T>: |pointer| unsafe { pointer.as_ref() };
    // SAFETY: the contract of `from_c`.
    [T] *const T => Option<&T>: |pointer| unsafe { pointer.as_ref() };
}

/// Lets each type stand for a `void *`, and so a pointer to it for a `void **`.
macro_rules! untyped_pointers {
    ($($rust:ty),*) => {$(
        const _: () = assert!(size_of::<$rust>() == size_of::<*mut c_void>());

        conversions! {
            [] *const c_void => $rust: |pointer| pointer as $rust;
            [] *mut c_void => $rust: |pointer| pointer as $rust;
            [] *mut *mut c_void => *const $rust: |pointer| pointer.cast();
            [] *mut *mut c_void => *mut $rust: |pointer| pointer.cast();
            // SAFETY: the contract of `from_c`.
            [] *mut *mut c_void => Out<$rust>: |pointer| unsafe { Out::new(pointer.cast()) };
        }
    )*};
}

untyped_pointers!(Address, usize, *const u8, *const i8);
