//! Libraries: code that belongs to no context, and becomes a module in each one that uses it.

use std::ffi::c_int;
use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, LoadFailure, Result};
use ptxkit_memory::Kind;
use rustc_hash::FxHashMap;

use crate::{Context, Driver, Function, Handle, Module, image};

pub struct Library {
    text: String,
    name: String,
    /// Is in a context that no program can name, and never runs. It answers what needs no context.
    prototype: Arc<Module>,
    modules: Mutex<Vec<Handle<Module>>>,
    kernels: Mutex<FxHashMap<String, Handle<Kernel>>>,
}

pub struct Kernel {
    library: Handle<Library>,
    /// One for each device, to hold its settings.
    prototypes: Vec<Arc<Function>>,
}

impl Driver {
    /// Loads PTX or a fatbin. `name` labels it in messages.
    pub fn load_library(&self, image: &[u8], name: &str) -> Result<Handle<Library>, LoadFailure> {
        let text = image::ptx_in(image, self.config.arch)?.into_owned();
        let prototype =
            Arc::new(self.build_module(&text, name, Arc::new(Context::new(Handle::fresh(), 0, 0, self.tool)))?);
        let (modules, kernels) = Default::default();
        Ok(self.libraries.add(Library { text, name: name.to_owned(), prototype, modules, kernels }))
    }

    pub fn unload_library(&self, handle: Handle<Library>) -> Result<()> {
        let library = self.libraries.remove(handle)?;
        self.kernels.remove_where(|kernel| kernel.library == handle);
        library.modules.lock().iter().filter_map(|&module| self.modules.get(module).ok()).try_for_each(|module| {
            // A fault is for the calls of that context to return.
            let _ = module.context.synchronize();
            self.remove_module(&module)
        })
    }

    /// The null handle means the current context.
    pub fn library_module(&self, handle: Handle<Library>, context: Handle<Context>) -> Result<Handle<Module>> {
        let (library, context) = (self.libraries.get(handle)?, self.context(context)?);
        context.health()?;
        let mut modules = library.modules.lock();
        let is_in_context = |module: Arc<Module>| Arc::ptr_eq(&module.context, &context);
        if let Some(&module) = modules.iter().find(|&&module| self.modules.get(module).is_ok_and(is_in_context)) {
            return Ok(module);
        }
        let mut module = self.build_module(&library.text, &library.name, context).map_err(|failure| failure.error)?;
        module.is_of_library = true;
        let handle = module.handle;
        self.modules.insert(handle, module);
        modules.push(handle);
        Ok(handle)
    }

    /// The address and size of a `.managed` variable, in the current context.
    pub fn find_managed(&self, handle: Handle<Library>, name: &str) -> Result<(Address, usize)> {
        let module = self.modules.get(self.library_module(handle, Handle::NULL)?)?;
        let range = module.code.variable(name).filter(|it| it.kind() == Kind::Managed).ok_or(Error::NOT_FOUND)?;
        if self.libraries.get(handle)?.modules.lock().iter().filter(|&&it| self.modules.get(it).is_ok()).count() > 1 {
            say("on the CPU device, contexts cannot share a library's managed variables: each has its own");
            return Err(Error::NOT_SUPPORTED);
        }
        Ok((range.start(), range.size() as usize))
    }

    pub fn kernel_names(&self, handle: Handle<Library>) -> Result<Vec<String>> {
        self.libraries.get(handle)?.prototype.kernel_names()
    }

    pub fn find_kernel(&self, handle: Handle<Library>, name: &str) -> Result<Handle<Kernel>> {
        let library = self.libraries.get(handle)?;
        let mut kernels = library.kernels.lock();
        if let Some(&kernel) = kernels.get(name) {
            return Ok(kernel);
        }
        let code = library.prototype.kernel(name)?;
        let prototype = |_| Arc::new(Function::new(Handle::NULL, Arc::clone(&library.prototype), Arc::clone(&code)));
        let prototypes = (0..self.device_count()).map(prototype).collect();
        let kernel = self.kernels.add(Kernel { library: handle, prototypes });
        kernels.insert(name.to_owned(), kernel);
        Ok(kernel)
    }

    pub fn kernel_library(&self, handle: Handle<Kernel>) -> Result<Handle<Library>> {
        Ok(self.kernels.get(handle)?.library)
    }

    /// What has the kernel's attributes on a device. Its functions there follow it, unless they are set themselves.
    pub fn kernel_prototype(&self, handle: Handle<Kernel>, device: c_int) -> Result<Arc<Function>> {
        Ok(Arc::clone(&self.kernels.get(handle)?.prototypes[self.check_device(device)? as usize]))
    }

    /// The null handle means the current context.
    pub fn kernel_function(&self, handle: Handle<Kernel>, context: Handle<Context>) -> Result<Handle<Function>> {
        let module = self.modules.get(self.library_module(self.kernel_library(handle)?, context)?)?;
        let prototype = self.kernel_prototype(handle, module.context.device)?;
        let function = self.function_of(&module, prototype.kernel.name())?;
        self.functions.get(function)?.prototype.get_or_init(|| prototype);
        Ok(function)
    }
}
