//! From host addresses to device symbols.
//!
//! Each object file's constructor registers its binary, a host stub for each kernel and a host shadow for each
//! variable. That calls no driver, so a program that never uses the device never loads one.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Context, Error, Function, Result};

use crate::binary::{self, Binary};
use crate::context::ContextKey;

static REGISTRY: RwLock<Registry> =
    RwLock::new(Registry { binaries: BTreeMap::new(), symbols: BTreeMap::new(), loaded_in: Vec::new() });

struct Registry {
    binaries: BTreeMap<BinaryHandle, Arc<Binary>>,
    /// A template that several files instantiate has one host address, and a symbol in each file's binary.
    symbols: BTreeMap<(Kind, usize), Vec<Arc<Symbol>>>,
    /// The contexts in which [`load_all`] has loaded every binary.
    loaded_in: Vec<ContextKey>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct BinaryHandle(usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Kernel,
    Variable,
}

struct Symbol {
    binary: Arc<Binary>,
    name: CString,
    clash_reported: AtomicBool,
    /// What a kernel was last found to be. That saves each launch a look-up by its name, which may be very long.
    latest: Mutex<Option<(ContextKey, Function)>>,
}

pub fn add_binary(binary: Binary) -> BinaryHandle {
    let binary = Arc::new(binary);
    let handle = BinaryHandle(Arc::as_ptr(&binary).addr());
    REGISTRY.write().binaries.insert(handle, binary);
    handle
}

pub fn binary(handle: BinaryHandle) -> Result<Arc<Binary>> {
    REGISTRY.read().binaries.get(&handle).cloned().ok_or(Error::INVALID_HANDLE)
}

pub fn add_symbol(handle: BinaryHandle, kind: Kind, host_address: usize, name: &CStr) -> Result<()> {
    let symbol = Symbol {
        binary: binary(handle)?,
        name: name.to_owned(),
        clash_reported: AtomicBool::new(false),
        latest: Mutex::new(None),
    };
    REGISTRY.write().symbols.entry((kind, host_address)).or_default().push(Arc::new(symbol));
    Ok(())
}

pub fn remove_binary(handle: BinaryHandle) -> Result<()> {
    let mut registry = REGISTRY.write();
    let binary = registry.binaries.remove(&handle).ok_or(Error::INVALID_HANDLE)?;
    registry.symbols.retain(|_, symbols| {
        symbols.retain(|symbol| !Arc::ptr_eq(&symbol.binary, &binary));
        !symbols.is_empty()
    });
    drop(registry);
    binary.retire();
    Ok(())
}

/// Lets [`load_all`] take a binary, now that it has all its symbols.
pub fn finish_binary(handle: BinaryHandle) -> Result<()> {
    binary(handle)?.finish_registration();
    REGISTRY.write().loaded_in.clear();
    Ok(())
}

/// Loads every binary in the current context. A load may wait for running kernels, so with lazy loading, a kernel that
/// waits for one that has yet to be launched can wait for ever.
pub fn load_all(driver: &Driver, context: ContextKey) {
    if REGISTRY.read().loaded_in.contains(&context) {
        return;
    }
    let mut registry = REGISTRY.write();
    registry.binaries.values().for_each(|binary| binary.load(driver, context));
    registry.loaded_in.push(context);
}

/// Forgets the modules that went with a destroyed context.
pub fn forget_context(context: Context) {
    REGISTRY.read().binaries.values().for_each(|binary| binary.forget(context));
    REGISTRY.read().symbols.values().flatten().for_each(|symbol| *symbol.latest.lock() = None);
    REGISTRY.write().loaded_in.retain(|key| key.context != context);
    binary::forget_orphans(context);
}

/// The kernel behind a host stub, in `context`, which is the current one.
pub fn function(driver: &Driver, context: ContextKey, stub: usize) -> Result<Function> {
    let symbol = find(Kind::Kernel, stub).ok_or(Error::INVALID_DEVICE_FUNCTION)?;
    if let Some((_, function)) = symbol.latest.lock().filter(|&(key, _)| key == context) {
        return Ok(function);
    }
    let function = symbol.binary.function(driver, context, &symbol.name);
    *symbol.latest.lock() = function.ok().map(|function| (context, function));
    function.map_err(|error| if error == Error::NOT_FOUND { Error::INVALID_DEVICE_FUNCTION } else { error })
}

/// The host stub that [`function`] has given this for.
pub fn stub_of(function: Function) -> Result<usize> {
    let is_this = |symbol: &Arc<Symbol>| symbol.binary.has_loaded(&symbol.name, function);
    let registry = REGISTRY.read();
    let found = registry.symbols.iter().find(|(_, symbols)| symbols.iter().any(is_this));
    found.map(|(&(_, stub), _)| stub).ok_or(Error::INVALID_DEVICE_FUNCTION)
}

/// The address and size of the variable behind a host shadow, in `context`, which is the current one.
pub fn variable(driver: &Driver, context: ContextKey, shadow: usize) -> Result<(Address, usize)> {
    let symbol = find(Kind::Variable, shadow).ok_or(Error::INVALID_SYMBOL)?;
    if let Some(size) = symbol.binary.managed_size(&symbol.name) {
        return Ok((shadow as Address, size));
    }
    let variable = symbol.binary.variable(driver, context, &symbol.name);
    variable.map_err(|error| if error == Error::NOT_FOUND { Error::INVALID_SYMBOL } else { error })
}

/// The symbol at a host address. It is `None` too if there are two, since to pick one could run the wrong kernel.
fn find(kind: Kind, host_address: usize) -> Option<Arc<Symbol>> {
    let registry = REGISTRY.read();
    let (first, others) = registry.symbols.get(&(kind, host_address))?.split_first()?;
    let Some(other) = others.iter().find(|other| other.name != first.name) else { return Some(Arc::clone(first)) };
    if !first.clash_reported.swap(true, Ordering::Relaxed) {
        say(format_args!(
            "`{}` and `{}` have one host address, so there is no telling which is meant; \
             the linker folded them, as --icf=all does",
            demangle(&first.name),
            demangle(&other.name),
        ));
    }
    None
}

fn demangle(name: &CStr) -> String {
    ptxkit_ptx::demangle(&name.to_string_lossy())
}
