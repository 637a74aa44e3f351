use std::ffi::{CStr, c_int, c_uint, c_void};

use ptxkit_cuda_abi::{Address, Function, LaunchShape, LoadFailure, Module, Result, Stream, jit_option};

use super::{Driver, returned, text_in};

pub(super) const LOG_CAPACITY: usize = 16 * 1024;

impl Driver {
    /// # Safety
    /// `image` points to a whole fatbin or cubin, aligned to 8 bytes, or to PTX that ends in a NUL.
    pub unsafe fn load_module(&self, image: *const c_void) -> Result<Module, LoadFailure> {
        let mut log = vec![0u8; LOG_CAPACITY];
        let mut options = [jit_option::ERROR_LOG_BUFFER, jit_option::ERROR_LOG_BUFFER_SIZE];
        let mut values = [log.as_mut_ptr().expose_provenance(), LOG_CAPACITY];
        let count = options.len() as c_uint;
        // SAFETY: the contract above, and each option has a value of the kind that it calls for.
        returned(|module| unsafe {
            self.symbols.cuModuleLoadDataEx(module, image, count, options.as_mut_ptr(), values.as_mut_ptr().cast())
        })
        .map_err(|error| LoadFailure { error, log: text_in(&log) })
    }

    /// # Safety
    /// Neither the module nor its functions and variables are used again.
    pub unsafe fn unload_module(&self, module: Module) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.symbols.cuModuleUnload(module) }
    }

    pub fn function(&self, module: Module, name: &CStr) -> Result<Function> {
        // SAFETY: the name ends in a NUL.
        returned(|function| unsafe { self.symbols.cuModuleGetFunction(function, module, name.as_ptr()) })
    }

    /// The address and size of a `.global` or `.const` variable.
    pub fn variable(&self, module: Module, name: &CStr) -> Result<(Address, usize)> {
        // SAFETY: the name ends in a NUL.
        returned(|(address, size)| unsafe { self.symbols.cuModuleGetGlobal_v2(address, size, module, name.as_ptr()) })
    }

    pub fn function_attribute(&self, function: Function, attribute: c_uint) -> Result<c_int> {
        returned(|value| self.symbols.safe().cuFuncGetAttribute(value, attribute, function))
    }

    pub fn set_function_attribute(&self, function: Function, attribute: c_uint, value: c_int) -> Result<()> {
        self.symbols.safe().cuFuncSetAttribute(function, attribute, value)
    }

    /// How many such blocks one multiprocessor holds at once.
    pub fn resident_blocks(&self, function: Function, block_size: c_int, shared_bytes: usize) -> Result<c_int> {
        returned(|blocks| {
            self.symbols.safe().cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes)
        })
    }

    /// # Safety
    /// `arguments` has a pointer to a value for each parameter of the kernel, and the kernel may change whatever
    /// memory it can reach.
    pub unsafe fn launch(
        &self,
        function: Function,
        shape: LaunchShape,
        stream: Stream,
        arguments: *const *const c_void,
    ) -> Result<()> {
        let LaunchShape { grid: [gx, gy, gz], block: [bx, by, bz], shared_bytes } = shape;
        let (arguments, extra) = (arguments.cast_mut().cast(), std::ptr::null_mut());
        // SAFETY: the contract above.
        unsafe { self.symbols.cuLaunchKernel(function, gx, gy, gz, bx, by, bz, shared_bytes, stream, arguments, extra) }
    }

    /// Launches a grid whose blocks are all resident at once, or refuses it.
    ///
    /// # Safety
    /// As for [`Self::launch`].
    pub unsafe fn launch_cooperative(
        &self,
        function: Function,
        shape: LaunchShape,
        stream: Stream,
        arguments: *const *const c_void,
    ) -> Result<()> {
        let LaunchShape { grid: [gx, gy, gz], block: [bx, by, bz], shared_bytes } = shape;
        let arguments = arguments.cast_mut().cast();
        // SAFETY: the contract above.
        unsafe {
            self.symbols.cuLaunchCooperativeKernel(function, gx, gy, gz, bx, by, bz, shared_bytes, stream, arguments)
        }
    }
}
