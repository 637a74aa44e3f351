//! A kernel's attributes, and the launches that they allow.

use std::ffi::{CStr, CString, c_int, c_uint};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, LaunchShape, Result, function_attribute, require};
use ptxkit_schedule::{Kernel, RESIDENT_BLOCKS_PER_CORE};
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, SHARED_MEMORY_PER_BLOCK, WARP_SIZE};

use crate::attributes::{check_cluster_policy, check_cluster_size};
use crate::context::check_cache_preference;
use crate::{Attributes, Context, Driver, Handle, Module};

pub struct Function {
    pub(crate) handle: Handle<Function>,
    pub(crate) module: Arc<Module>,
    pub(crate) kernel: Arc<Kernel>,
    /// For a library's kernel, what has the settings for all contexts of this device.
    pub(crate) prototype: OnceLock<Arc<Function>>,
    name: CString,
    settings: Mutex<Settings>,
}

/// What the program has set.
#[derive(Clone, Copy, Default)]
struct Settings {
    max_dynamic_shared_bytes: Option<u32>,
    /// A hint that is only kept to be read back.
    shared_carveout: Option<c_int>,
    /// The attributes from [`function_attribute::CLUSTER_WIDTH`] on. With one block to a cluster, they change nothing.
    cluster: [Option<c_int>; 5],
}

/// The most with which any board can fill a multiprocessor with threads.
const REGISTERS_PER_THREAD: u32 = 32;
const DEFAULT_CARVEOUT: c_int = -1;

impl Function {
    pub(crate) fn new(handle: Handle<Self>, module: Arc<Module>, kernel: Arc<Kernel>) -> Self {
        let name = CString::new(kernel.name()).unwrap_or_default();
        Self { handle, module, kernel, prototype: OnceLock::new(), name, settings: Mutex::default() }
    }

    pub fn name(&self) -> &CStr {
        &self.name
    }

    pub fn module(&self) -> Handle<Module> {
        self.module.handle
    }

    /// The offset and size of a parameter.
    pub fn parameter(&self, index: usize) -> Result<(usize, usize)> {
        let parameter = self.kernel.info().parameters.get(index).ok_or(Error::INVALID_VALUE)?;
        Ok((parameter.offset as usize, parameter.size as usize))
    }

    pub(crate) fn accepts(&self, shape: &LaunchShape) -> bool {
        shape.has_valid_dimensions()
            && shape.threads_per_block() <= self.max_threads()
            && self.kernel.info().required_block.is_none_or(|required| required == shape.block)
            && shape.shared_bytes <= self.max_dynamic_shared_bytes()
    }

    fn max_threads(&self) -> u32 {
        let info = self.kernel.info();
        let required = info.required_block.map(|block| block.into_iter().fold(1, u32::saturating_mul));
        [info.max_threads, required].into_iter().flatten().fold(MAX_THREADS_PER_BLOCK, u32::min)
    }

    fn max_dynamic_shared_bytes(&self) -> u32 {
        let default = SHARED_MEMORY_PER_BLOCK.saturating_sub(self.kernel.info().static_shared_bytes);
        self.setting(|settings| settings.max_dynamic_shared_bytes).unwrap_or(default)
    }

    fn cluster_setting(&self, attribute: c_uint) -> c_int {
        self.setting(|settings| settings.cluster[(attribute - function_attribute::CLUSTER_WIDTH) as usize]).unwrap_or(0)
    }

    fn setting<T>(&self, read: impl Fn(Settings) -> Option<T>) -> Option<T> {
        let own = *self.settings.lock();
        read(own).or_else(|| self.prototype.get()?.setting(read))
    }
}

impl Driver {
    /// A library's kernel stands for its function in the current context.
    pub fn function(&self, handle: Handle<Function>) -> Result<Arc<Function>> {
        self.function_in(handle, self.current()?.handle)
    }

    pub(crate) fn function_in(&self, handle: Handle<Function>, context: Handle<Context>) -> Result<Arc<Function>> {
        self.functions.get(handle).or_else(|_| self.functions.get(self.kernel_function(handle.cast(), context)?))
    }

    pub fn function_attribute(&self, function: &Function, attribute: c_uint) -> Result<c_int> {
        use function_attribute as name;
        let value = match attribute {
            name::MAX_THREADS_PER_BLOCK => function.max_threads(),
            name::SHARED_BYTES => function.kernel.info().static_shared_bytes,
            name::CONSTANT_BYTES => function.module.code.constant_bytes() as u32,
            name::LOCAL_BYTES => function.kernel.info().local_bytes,
            // Registers never limit a launch here. Sums that use this figure come to the same answer.
            name::REGISTERS => REGISTERS_PER_THREAD,
            name::PTX_VERSION => function.module.code.arch().number().into(),
            name::BINARY_VERSION => self.config.arch.number().into(),
            name::MAX_DYNAMIC_SHARED_BYTES => function.max_dynamic_shared_bytes(),
            name::SHARED_CARVEOUT => return Ok(function.setting(|it| it.shared_carveout).unwrap_or(DEFAULT_CARVEOUT)),
            name::CACHE_MODE_CA | name::NEEDS_CLUSTER_SIZE => 0,
            name::CLUSTER_WIDTH..=name::CLUSTER_SCHEDULING => return Ok(function.cluster_setting(attribute)),
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(value as c_int)
    }

    pub fn set_function_attribute(&self, function: &Function, attribute: c_uint, value: c_int) -> Result<()> {
        match attribute {
            function_attribute::MAX_DYNAMIC_SHARED_BYTES => {
                let room = self
                    .multiprocessor()
                    .shared_bytes_per_block
                    .saturating_sub(function.kernel.info().static_shared_bytes);
                require((0..=room as c_int).contains(&value))?;
                function.settings.lock().max_dynamic_shared_bytes = Some(value as u32);
            }
            function_attribute::SHARED_CARVEOUT => {
                require((DEFAULT_CARVEOUT..=100).contains(&value))?;
                function.settings.lock().shared_carveout = Some(value);
            }
            function_attribute::CLUSTER_WIDTH..=function_attribute::CLUSTER_SCHEDULING => {
                match (attribute, c_uint::try_from(value).or(Err(Error::INVALID_VALUE))?) {
                    (function_attribute::CLUSTER_SCHEDULING, policy) => check_cluster_policy(policy),
                    (function_attribute::LARGE_CLUSTERS, is_allowed) => require(is_allowed <= 1),
                    (_, blocks) => check_cluster_size(blocks),
                }?;
                function.settings.lock().cluster[(attribute - function_attribute::CLUSTER_WIDTH) as usize] =
                    Some(value);
            }
            _ => return Err(Error::INVALID_VALUE),
        }
        Ok(())
    }

    /// The device has no cache to split, so this only checks the request.
    pub fn set_function_cache_preference(&self, _function: &Function, preference: c_uint) -> Result<()> {
        check_cache_preference(preference).map(drop)
    }

    pub fn resident_blocks(&self, handle: Handle<Function>, block_size: c_int, shared_bytes: usize) -> Result<c_int> {
        let function = self.function(handle)?;
        require(block_size > 0).map(|()| self.blocks_per_core(&function, block_size as u32, shared_bytes) as c_int)
    }

    /// How many clusters, of one block each, the device holds at once. The launch or the kernel must give their size.
    pub fn resident_clusters(
        &self,
        handle: Handle<Function>,
        shape: LaunchShape,
        attributes: &Attributes,
    ) -> Result<c_int> {
        let blocks = self.resident_blocks(handle, shape.threads_per_block() as c_int, shape.shared_bytes as usize)?;
        if !attributes.has_cluster_size()
            && self.function(handle)?.cluster_setting(function_attribute::CLUSTER_WIDTH) == 0
        {
            return Err(Error::INVALID_CLUSTER_SIZE);
        }
        Ok(blocks * self.executor.cores() as c_int)
    }

    /// How many such blocks one multiprocessor is said to hold at once: none if the launch would be refused.
    pub(crate) fn blocks_per_core(&self, function: &Function, threads: u32, shared_bytes: usize) -> u32 {
        if threads > function.max_threads() || shared_bytes > function.max_dynamic_shared_bytes() as usize {
            return 0;
        }
        let core = self.multiprocessor();
        let by_threads = core.threads / threads.next_multiple_of(WARP_SIZE);
        let by_memory = core.shared_bytes
            / (core.reserved_shared_bytes + function.kernel.info().static_shared_bytes + shared_bytes as u32).max(1);
        by_threads.min(by_memory).min(core.blocks).min(RESIDENT_BLOCKS_PER_CORE)
    }

    /// The most dynamic shared memory with which a multiprocessor still holds so many blocks.
    pub fn spare_shared_bytes(&self, handle: Handle<Function>, blocks: c_int, block_size: c_int) -> Result<usize> {
        require((1..=self.resident_blocks(handle, block_size, 0)?).contains(&blocks))?;
        let function = self.function(handle)?;
        let core = self.multiprocessor();
        let share =
            core.shared_bytes / blocks as u32 - core.reserved_shared_bytes - function.kernel.info().static_shared_bytes;
        Ok(share.min(function.max_dynamic_shared_bytes()) as usize)
    }

    /// The blocks that fill the device, and their size: the largest with which a multiprocessor holds the most threads.
    pub fn fullest_launch(
        &self,
        handle: Handle<Function>,
        size_limit: c_int,
        shared_bytes_for: impl Fn(c_int) -> usize,
    ) -> Result<(c_int, c_int)> {
        require(size_limit >= 0)?;
        let most = self.function(handle)?.max_threads() as c_int;
        let largest = if size_limit == 0 { most } else { size_limit.min(most) };
        let (mut best_blocks, mut best_size) = (0, 0);
        for size in (1..=largest).rev().filter(|&size| size == largest || size % WARP_SIZE as c_int == 0) {
            let blocks = self.resident_blocks(handle, size, shared_bytes_for(size))?;
            if blocks * size > best_blocks * best_size {
                (best_blocks, best_size) = (blocks, size);
            }
        }
        Ok((best_blocks * self.executor.cores() as c_int, best_size))
    }
}
