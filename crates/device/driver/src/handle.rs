//! The numbers that stand for the driver's objects in a program.

use std::cmp;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::RwLock;
use ptxkit_cuda_abi::{Error, Result};
use rustc_hash::FxHashMap;

/// What C sees as an opaque pointer. Any value is harmless.
#[repr(transparent)]
pub struct Handle<T>(usize, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    pub const NULL: Self = Self::reserved(0);

    /// One of the small values to which the API gives a meaning, or one that a program keeps as a number.
    pub(crate) const fn reserved(value: usize) -> Self {
        Self(value, PhantomData)
    }

    /// A value that no object of any type has had.
    pub(crate) fn fresh() -> Self {
        // Aligned like the pointers that programs take them for.
        static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
        Self(NEXT.fetch_add(16, Ordering::Relaxed), PhantomData)
    }

    /// For the calls that take either of two kinds of handle. No two objects have one value.
    pub(crate) fn cast<U>(self) -> Handle<U> {
        Handle(self.0, PhantomData)
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Handle<T> {}

/// The older object comes first.
impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// A number that nothing else in the process has had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Id(pub u64);

impl Default for Id {
    fn default() -> Self {
        Self(Handle::<Self>::fresh().0 as u64)
    }
}

/// The live objects of one type.
pub(crate) struct Table<T>(RwLock<FxHashMap<usize, Arc<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T> Table<T> {
    pub fn add(&self, object: T) -> Handle<T> {
        self.add_with(|_| object)
    }

    /// For an object that knows its own handle.
    pub fn add_with(&self, make: impl FnOnce(Handle<T>) -> T) -> Handle<T> {
        let handle = Handle::fresh();
        self.insert(handle, make(handle));
        handle
    }

    pub fn insert(&self, handle: Handle<T>, object: T) {
        self.0.write().insert(handle.0, Arc::new(object));
    }

    pub fn get(&self, handle: Handle<T>) -> Result<Arc<T>> {
        self.0.read().get(&handle.0).cloned().ok_or(Error::INVALID_HANDLE)
    }

    pub fn remove(&self, handle: Handle<T>) -> Result<Arc<T>> {
        self.0.write().remove(&handle.0).ok_or(Error::INVALID_HANDLE)
    }

    pub fn remove_where(&self, is_unwanted: impl Fn(&T) -> bool) {
        self.0.write().retain(|_, object| !is_unwanted(object));
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.0.read().values().cloned().collect()
    }
}
