//! Modules, and the symbols in them.

use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, LoadFailure, Result};
use ptxkit_ptx::ast::Item;
use ptxkit_schedule::LoadError;
use rustc_hash::FxHashMap;

use crate::{Context, Driver, Function, Handle, allocation, image};

pub struct Module {
    pub(crate) handle: Handle<Module>,
    /// Such a module goes only with its library or its context.
    pub(crate) is_of_library: bool,
    pub(crate) context: Arc<Context>,
    pub(crate) code: ptxkit_schedule::Module,
    /// A kernel has one handle, and so one set of attributes, however often it is asked for.
    functions: Mutex<FxHashMap<String, Handle<Function>>>,
}

impl Driver {
    /// Loads PTX or a fatbin. `name` labels it in messages.
    pub fn load_module(&self, image: &[u8], name: &str) -> Result<Handle<Module>, LoadFailure> {
        let context = self.current().map_err(|error| LoadFailure { error, log: String::new() })?;
        let text = image::ptx_in(image, self.config.arch)?;
        let module = self.build_module(&text, name, context)?;
        let handle = module.handle;
        self.modules.insert(handle, module);
        Ok(handle)
    }

    /// A module that is not yet in the driver's table.
    pub(crate) fn build_module(&self, text: &str, name: &str, context: Arc<Context>) -> Result<Module, LoadFailure> {
        let code = ptxkit_schedule::Module::load(text, name, self.config.arch, &self.memory, context.owner, self.tool)
            .map_err(|error| LoadFailure { error: code_of(&error), log: error.to_string() })?;
        Ok(Module { handle: Handle::fresh(), is_of_library: false, context, code, functions: Mutex::default() })
    }

    pub fn unload_module(&self, handle: Handle<Module>) -> Result<()> {
        let module = self.module(handle)?;
        if module.is_of_library {
            return Err(Error::NOT_PERMITTED);
        }
        module.context.synchronize().and_then(|()| self.remove_module(&module))
    }

    pub(crate) fn remove_module(&self, module: &Module) -> Result<()> {
        self.modules.remove(module.handle)?;
        module.functions.lock().values().try_for_each(|&function| self.functions.remove(function).map(drop))
    }

    pub fn find_function(&self, handle: Handle<Module>, name: &str) -> Result<Handle<Function>> {
        self.function_of(&self.module(handle)?, name)
    }

    pub(crate) fn function_of(&self, module: &Arc<Module>, name: &str) -> Result<Handle<Function>> {
        if let Some(&function) = module.functions.lock().get(name) {
            return Ok(function);
        }
        let kernel = module.kernel(name)?;
        let add = || self.functions.add_with(|handle| Function::new(handle, Arc::clone(module), kernel));
        Ok(*module.functions.lock().entry(name.to_owned()).or_insert_with(add))
    }

    /// The address and size of a `.global` or `.const` variable.
    pub fn find_variable(&self, handle: Handle<Module>, name: &str) -> Result<(Address, usize)> {
        let range = self.module(handle)?.code.variable(name).ok_or(Error::NOT_FOUND)?;
        Ok((range.start(), range.size() as usize))
    }

    pub fn module(&self, handle: Handle<Module>) -> Result<Arc<Module>> {
        self.current()?;
        self.modules.get(handle)
    }
}

impl Module {
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let module = ptxkit_ptx::parse(self.code.text()).or(Err(Error::INVALID_PTX))?;
        let name_of = |item: &Item| match item {
            Item::Function(it) if it.is_kernel && it.body.is_some() => Some(it.name.to_string()),
            _ => None,
        };
        Ok(module.items.iter().filter_map(name_of).collect())
    }

    /// This is when the kernel is lowered, so an instruction that the device lacks is reported here.
    pub(crate) fn kernel(&self, name: &str) -> Result<Arc<ptxkit_schedule::Kernel>> {
        self.code.kernel(name).map_err(|error| {
            // Programs probe for names, and the code says all there is to say.
            if !matches!(error, LoadError::NotFound(_)) {
                say(&error);
            }
            code_of(&error)
        })
    }
}

fn code_of(error: &LoadError) -> Error {
    match error {
        LoadError::Invalid(_) => Error::INVALID_PTX,
        LoadError::IsaTooNew(_) => Error::UNSUPPORTED_PTX_VERSION,
        LoadError::WrongTarget(_) => Error::NO_BINARY_FOR_GPU,
        LoadError::Unsupported(_) => Error::NOT_SUPPORTED,
        LoadError::NotFound(_) => Error::NOT_FOUND,
        LoadError::Memory(error) => allocation::code_of(*error),
    }
}
