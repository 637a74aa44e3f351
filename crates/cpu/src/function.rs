//! A kernel's attributes, and the launches that they allow.

use std::ffi::{c_int, c_uint};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

use ptxkit_cuapi::abi::{LaunchShape, function_attribute};
use ptxkit_cuapi::{Error, Result, require};
use ptxkit_grid::{Kernel, RESIDENT_BLOCKS_PER_CORE};
use ptxkit_target::limits::{MAX_THREADS_PER_BLOCK, SHARED_MEMORY_PER_BLOCK, WARP_SIZE};

use crate::context::check_cache_preference;
use crate::device::{REGISTERS_PER_CORE, THREADS_PER_CORE};
use crate::{Driver, Handle, Module};

pub struct Function {
    pub(crate) module: Arc<Module>,
    pub(crate) kernel: Arc<Kernel>,
    max_dynamic_shared_bytes: AtomicU32,
    /// A hint that is only kept to be read back.
    shared_carveout: AtomicI32,
}

const DEFAULT_CARVEOUT: c_int = -1;

impl Function {
    pub(crate) fn new(module: Arc<Module>, kernel: Arc<Kernel>) -> Self {
        let max_dynamic_shared_bytes = SHARED_MEMORY_PER_BLOCK.saturating_sub(kernel.info().static_shared_bytes).into();
        Self { module, kernel, max_dynamic_shared_bytes, shared_carveout: DEFAULT_CARVEOUT.into() }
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
        self.max_dynamic_shared_bytes.load(Ordering::Relaxed)
    }
}

impl Driver {
    pub fn function_attribute(&self, handle: Handle<Function>, attribute: c_uint) -> Result<c_int> {
        use function_attribute as name;
        let function = self.function(handle)?;
        let value = match attribute {
            name::MAX_THREADS_PER_BLOCK => function.max_threads(),
            name::SHARED_BYTES => function.kernel.info().static_shared_bytes,
            name::CONSTANT_BYTES => function.module.code.constant_bytes() as u32,
            name::LOCAL_BYTES => function.kernel.info().local_bytes,
            // Registers never limit a launch here. Sums that use this figure come to the same answer.
            name::REGISTERS => REGISTERS_PER_CORE / THREADS_PER_CORE,
            name::PTX_VERSION => function.module.code.arch().number().into(),
            name::BINARY_VERSION => self.config.arch.number().into(),
            name::MAX_DYNAMIC_SHARED_BYTES => function.max_dynamic_shared_bytes(),
            name::SHARED_CARVEOUT => return Ok(function.shared_carveout.load(Ordering::Relaxed)),
            name::CACHE_MODE_CA | name::FIRST_OF_CLUSTERS..=name::LAST_OF_CLUSTERS => 0,
            _ => return Err(Error::INVALID_VALUE),
        };
        Ok(value as c_int)
    }

    pub fn set_function_attribute(&self, handle: Handle<Function>, attribute: c_uint, value: c_int) -> Result<()> {
        let function = self.function(handle)?;
        match attribute {
            function_attribute::MAX_DYNAMIC_SHARED_BYTES => {
                let room = self.most_shared_bytes().saturating_sub(function.kernel.info().static_shared_bytes);
                require((0..=room as c_int).contains(&value))?;
                function.max_dynamic_shared_bytes.store(value as u32, Ordering::Relaxed);
            }
            function_attribute::SHARED_CARVEOUT => {
                require((DEFAULT_CARVEOUT..=100).contains(&value))?;
                function.shared_carveout.store(value, Ordering::Relaxed);
            }
            function_attribute::FIRST_OF_CLUSTERS..=function_attribute::LAST_OF_CLUSTERS => {
                return Err(Error::NOT_SUPPORTED);
            }
            _ => return Err(Error::INVALID_VALUE),
        }
        Ok(())
    }

    /// The device has no cache to split, so this only checks the request.
    pub fn set_function_cache_preference(&self, handle: Handle<Function>, preference: c_uint) -> Result<()> {
        self.function(handle).and(check_cache_preference(preference)).map(drop)
    }

    /// How many such blocks one multiprocessor is said to hold at once: none if the launch would be refused.
    pub fn resident_blocks(&self, handle: Handle<Function>, block_size: c_int, shared_bytes: usize) -> Result<c_int> {
        let function = self.function(handle)?;
        require(block_size > 0)?;
        let threads = block_size as u32;
        if threads > function.max_threads() || shared_bytes > function.max_dynamic_shared_bytes() as usize {
            return Ok(0);
        }
        let by_threads = THREADS_PER_CORE / threads.next_multiple_of(WARP_SIZE);
        let by_memory =
            self.most_shared_bytes() / (function.kernel.info().static_shared_bytes + shared_bytes as u32).max(1);
        Ok(by_threads.min(by_memory).min(RESIDENT_BLOCKS_PER_CORE) as c_int)
    }

    /// Whether the device holds all the blocks of a launch at once.
    pub fn check_cooperative(&self, handle: Handle<Function>, shape: &LaunchShape) -> Result<()> {
        require(self.function(handle)?.accepts(shape))?;
        let per_core = self.resident_blocks(handle, shape.threads_per_block() as c_int, shape.shared_bytes as usize)?;
        let fits =
            shape.grid.into_iter().map(u64::from).product::<u64>() <= per_core as u64 * self.executor.cores() as u64;
        if fits { Ok(()) } else { Err(Error::COOPERATIVE_LAUNCH_TOO_LARGE) }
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

    fn function(&self, handle: Handle<Function>) -> Result<Arc<Function>> {
        self.current()?;
        self.functions.get(handle)
    }
}
