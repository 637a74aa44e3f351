//! What a library needs to offer a C interface: ptxkit's driver and its runtimes share these.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::Once;

use crate::error::{Error, Result, require};

/// Runs `body`, and turns a panic into an error. The panic's own message has gone to stderr by then.
pub fn contain_panic<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Error::UNKNOWN))
}

/// Writes a line to stderr, to tell the user what an error code cannot.
pub fn say(message: impl Display) {
    // One write keeps the line whole among other threads' output. If stderr is closed there is no one to tell.
    let _ = std::io::stderr().write_all(format!("ptxkit: {}\n", message.to_string().trim_end()).as_bytes());
}

/// Gives the error for a call of a function that the library lacks. The first call says its name.
pub fn refuse(name: &str, said: &Once) -> Error {
    said.call_once(|| say(format_args!("{name} is not supported")));
    Error::NOT_SUPPORTED
}

/// A `T *` parameter through which a C function gives a result.
#[repr(transparent)]
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    /// # Safety
    /// `pointer` is null, or is writable for as long as the result is used.
    pub unsafe fn new(pointer: *mut T) -> Self {
        Self(NonNull::new(pointer))
    }

    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }

    /// Stores what `make` returns. A null pointer is refused first, so that the call has no effect.
    pub fn fill(&self, make: impl FnOnce() -> Result<T>) -> Result<()> {
        require(!self.is_null())?;
        make().map(|value| self.fill_if_wanted(value))
    }

    /// As [`Self::fill`], for a call that has two results.
    pub fn fill_both<U>(&self, second: &Out<U>, make: impl FnOnce() -> Result<(T, U)>) -> Result<()> {
        require(!self.is_null() && !second.is_null())?;
        make().map(|values| self.fill_both_if_wanted(second, values))
    }

    pub fn fill_both_if_wanted<U>(&self, second: &Out<U>, values: (T, U)) {
        self.fill_if_wanted(values.0);
        second.fill_if_wanted(values.1);
    }

    /// Stores a result that the caller may decline by passing null.
    pub fn fill_if_wanted(&self, value: T) {
        if let Some(pointer) = self.0 {
            // SAFETY: the contract of `new`.
            unsafe { pointer.write_unaligned(value) };
        }
    }
}

/// A stack for `thread_local!` that has no destructor.
///
/// `exit` destroys the thread's variables before the program's static objects, which may still call CUDA. The heap
/// is used only while there are two items or more, so a thread that ends leaks nothing in ordinary use.
pub struct ThreadStack<T> {
    top: Cell<Option<T>>,
    below: ManuallyDrop<RefCell<Vec<T>>>,
}

impl<T: Copy> ThreadStack<T> {
    pub const fn empty() -> Self {
        Self { top: Cell::new(None), below: ManuallyDrop::new(RefCell::new(Vec::new())) }
    }

    pub fn top(&self) -> Option<T> {
        self.top.get()
    }

    pub fn push(&self, item: T) {
        self.below.borrow_mut().extend(self.top.replace(Some(item)));
    }

    pub fn pop(&self) -> Option<T> {
        let mut below = self.below.borrow_mut();
        let popped = self.top.replace(below.pop());
        if below.is_empty() {
            *below = Vec::new();
        }
        popped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_stack_is_last_in_first_out_and_has_no_destructor() {
        let stack = ThreadStack::empty();
        (1..=3).for_each(|item| stack.push(item));
        assert_eq!(stack.top(), Some(3));
        assert_eq!([(); 4].map(|()| stack.pop()), [Some(3), Some(2), Some(1), None]);
        assert!(!std::mem::needs_drop::<ThreadStack<u32>>());
    }

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(contain_panic::<()>(|| panic!("on purpose")), Err(Error::UNKNOWN));
    }
}
