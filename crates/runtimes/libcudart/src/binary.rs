//! The device code of one source file, and the module that it becomes in each context that uses it.

use std::collections::hash_map::Entry;
use std::ffi::{CStr, CString};
use std::ops::Range;

use parking_lot::Mutex;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Context, Error, Function, Module, Result};
use ptxkit_link::fatbin;
use rustc_hash::FxHashMap;

use crate::context::ContextKey;
use crate::managed::{self, Shadows};

/// Modules whose binary is gone. Most go as the program exits, when a call to the driver could wait for ever on a
/// running kernel. So they are unloaded only when their context loads another.
static ORPHANS: Mutex<Vec<(ContextKey, Module)>> = Mutex::new(Vec::new());

pub struct Binary {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The fatbin's address, until it is unregistered. The lock keeps it mapped while a module loads from it.
    image: Option<usize>,
    managed: Shadows,
    is_registered: bool,
    /// What `image` points to, if there were managed variables.
    rewritten: Vec<u8>,
    /// Each context's module. Failures are kept too, so that each is explained once.
    modules: FxHashMap<ContextKey, Result<Loaded>>,
}

struct Loaded {
    module: Module,
    functions: FxHashMap<CString, Result<Function>>,
}

impl Binary {
    /// Wraps a fatbin. With no image, each use is an error.
    ///
    /// # Safety
    /// `image` is the address of a fatbin that stays mapped until [`Self::retire`].
    pub unsafe fn new(image: Option<usize>) -> Self {
        Self { state: Mutex::new(State { image, ..State::default() }) }
    }

    /// # Safety
    /// The bytes are the variable's shadow, which nothing uses before [`Self::finish_registration`].
    pub unsafe fn add_managed(&self, name: &CStr, shadow: Range<Address>) {
        self.state.lock().managed.insert(name.to_string_lossy().into(), shadow);
    }

    /// Gives managed variables their values, which the host may read before it makes any call.
    pub fn finish_registration(&self) {
        let mut state = self.state.lock();
        state.is_registered = true;
        let Some(image) = state.image.filter(|_| !state.managed.is_empty()) else { return };
        let start = std::ptr::with_exposed_provenance::<u8>(image);
        // SAFETY: the contracts of `new` and `add_managed`. A fatbin is as long as its header says.
        let rewritten = unsafe {
            let size = fatbin::total_size(&*start.cast()).unwrap_or(0);
            managed::bind(std::slice::from_raw_parts(start, size), &state.managed)
        };
        state.image = None;
        match rewritten {
            Ok(rewritten) => (state.image, state.rewritten) = (Some(rewritten.as_ptr().expose_provenance()), rewritten),
            Err(reason) => {
                say(format_args!("cannot set up __managed__ variables, so their file's kernels cannot run: {reason}"))
            }
        }
    }

    /// The size of a variable, if it is a managed one.
    pub fn managed_size(&self, name: &CStr) -> Option<usize> {
        self.state.lock().managed.get(&*name.to_string_lossy()).map(|shadow| (shadow.end - shadow.start) as usize)
    }

    /// Whether `name` has been found to be this function, in any context.
    pub fn has_loaded(&self, name: &CStr, function: Function) -> bool {
        self.state.lock().modules.values().flatten().any(|loaded| loaded.functions.get(name) == Some(&Ok(function)))
    }

    /// Loads the module in `context`, which is the current one here and below. A failure shows when a symbol is used.
    pub fn load(&self, driver: &Driver, context: ContextKey) {
        let mut state = self.state.lock();
        if state.is_registered {
            let _ = state.load(driver, context);
        }
    }

    pub fn function(&self, driver: &Driver, context: ContextKey, name: &CStr) -> Result<Function> {
        let mut state = self.state.lock();
        let loaded = state.load(driver, context)?;
        if let Some(&function) = loaded.functions.get(name) {
            return function;
        }
        let function = driver.function(loaded.module, name);
        if !function.is_err_and(may_pass) {
            loaded.functions.insert(name.to_owned(), function);
        }
        function
    }

    pub fn variable(&self, driver: &Driver, context: ContextKey, name: &CStr) -> Result<(Address, usize)> {
        driver.variable(self.state.lock().load(driver, context)?.module, name)
    }

    /// Forgets the module that went with a destroyed context.
    pub fn forget(&self, context: Context) {
        self.state.lock().modules.retain(|key, _| key.context != context);
    }

    pub fn retire(&self) {
        let mut state = self.state.lock();
        state.image = None;
        ORPHANS.lock().extend(state.modules.drain().filter_map(|(key, loaded)| Some((key, loaded.ok()?.module))));
    }
}

/// As [`Binary::forget`], for the binaries that are gone.
pub fn forget_orphans(context: Context) {
    ORPHANS.lock().retain(|(key, _)| key.context != context);
}

impl State {
    fn load(&mut self, driver: &Driver, context: ContextKey) -> Result<&mut Loaded> {
        let loaded = match self.modules.entry(context) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => match load(driver, context, self.image) {
                Err(error) if may_pass(error) => return Err(error),
                loaded => entry.insert(loaded),
            },
        };
        loaded.as_mut().map_err(|error| *error)
    }
}

fn load(driver: &Driver, context: ContextKey, image: Option<usize>) -> Result<Loaded> {
    let image = image.ok_or(Error::INVALID_IMAGE)?;
    managed::doubt_mapping();
    managed::map_if_needed(driver)?;
    let orphans: Vec<_> = ORPHANS.lock().extract_if(.., |(key, _)| *key == context).collect();
    for (_, module) in orphans {
        // SAFETY: no binary refers to the module any more.
        unsafe { driver.unload_module(module) }?;
    }
    // SAFETY: the contract of `Binary::new`; the caller holds the lock that `retire` takes.
    match unsafe { driver.load_module(std::ptr::with_exposed_provenance(image)) } {
        Ok(module) => Ok(Loaded { module, functions: FxHashMap::default() }),
        Err(failure) => {
            let is_about_the_code = matches!(
                failure.error,
                Error::INVALID_IMAGE | Error::NO_BINARY_FOR_GPU | Error::INVALID_PTX | Error::UNSUPPORTED_PTX_VERSION
            );
            if is_about_the_code || !failure.log.is_empty() {
                say(&failure);
            }
            if failure.log.contains("'cudaGetParameterBuffer'") {
                say("this code launches kernels from a kernel, which ptxkit supports only on the CPU device");
            }
            Err(failure.error)
        }
    }
}

/// Whether the same call might work later.
fn may_pass(error: Error) -> bool {
    matches!(error, Error::OUT_OF_MEMORY | Error::NOT_PERMITTED)
}
