//! A thread's use of a device: its context is current, and each transfer is complete when the call returns.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Address, Context, Direction, Error, Function, LaunchShape, Result, Stream, stream_flag};

use crate::device::{self, Device};
use crate::release::Allocation;
use crate::report::debug;

pub struct Session {
    pub device: &'static Device,
    pub driver: &'static Driver,
    /// The program may be using CUDA too, where the current context chooses the device.
    displaced: Option<Context>,
    _stays_on_its_thread: PhantomData<*const ()>,
}

/// Device memory that is released with this value.
pub struct Buffer<'a> {
    allocation: Allocation,
    session: &'a Session,
}

impl Session {
    /// Opens a session on the device with this number. `None` stands for the host.
    pub fn open(number: i64) -> anyhow::Result<Option<Self>> {
        device::find(number)?.map(|device| Ok(Self::new(device, device::driver()?)?)).transpose()
    }

    pub fn new(device: &'static Device, driver: &'static Driver) -> Result<Self> {
        let current = driver.current_context()?;
        if current != Some(device.context) {
            driver.set_current_context(device.context)?;
        }
        let displaced = current.filter(|&current| current != device.context);
        Ok(Self { device, driver, displaced, _stays_on_its_thread: PhantomData })
    }

    pub fn number(&self) -> i32 {
        self.device.number
    }

    pub fn buffer(&self, size: usize) -> Result<Buffer<'_>> {
        Ok(Buffer { allocation: self.allocate(size)?, session: self })
    }

    /// Allocates memory that goes back through [`Self::release`].
    pub fn allocate(&self, size: usize) -> Result<Allocation> {
        let size = self.device.pool.block_size(size);
        self.device.pool.take(size).map_or_else(|| Ok(Allocation { address: self.allocate_anew(size)?, size }), Ok)
    }

    /// Allocates whole words, since an atomic update of a `char` or `short` is one of the word around it.
    pub fn allocate_anew(&self, size: usize) -> Result<Address> {
        debug!("Asking the driver for {size} bytes");
        let size = size.max(1).checked_next_multiple_of(size_of::<u32>()).unwrap_or(size);
        match self.driver.allocate(size) {
            Err(Error::OUT_OF_MEMORY) => self.release_all().and_then(|()| self.driver.allocate(size)),
            outcome => outcome,
        }
    }

    pub fn release(&self, allocations: &[Allocation]) -> Result<()> {
        let unwanted = Vec::from_iter(allocations.iter().copied().filter(|&it| !self.device.pool.keep(it)));
        self.device.releaser.release(self.driver, &unwanted)
    }

    /// Frees the pool's idle blocks, unless that would wait for a kernel.
    pub fn empty_pool(&self) -> Result<()> {
        self.device.releaser.release(self.driver, &self.device.pool.drain())
    }

    /// Frees all the memory that no construct uses, even if that waits.
    pub fn release_all(&self) -> Result<()> {
        self.empty_pool().and_then(|()| self.device.releaser.release_now(self.driver))
    }

    /// # Safety
    /// Host memory on either side is valid.
    pub unsafe fn copy(&self, to: Address, from: Address, size: usize, direction: Direction) -> Result<()> {
        // SAFETY: the contract above.
        unsafe { self.driver.copy(to, from, size, direction, None) }?;
        if direction == Direction::DeviceToHost { Ok(()) } else { self.settle() }
    }

    /// Waits for copies and fills. The driver may return before they reach the device, and kernels would not wait.
    pub fn settle(&self) -> Result<()> {
        self.driver.synchronize_stream(Stream::default())
    }

    pub fn write<T: ?Sized>(&self, to: Address, value: &T) -> Result<()> {
        let from = std::ptr::from_ref(value).cast::<u8>().expose_provenance() as Address;
        // SAFETY: the source is the value.
        unsafe { self.copy(to, from, size_of_val(value), Direction::HostToDevice) }
    }

    /// # Safety
    /// Any bits are a valid `T`.
    pub unsafe fn read<T>(&self, from: Address) -> Result<T> {
        let mut value = MaybeUninit::<T>::uninit();
        let to = value.as_mut_ptr().expose_provenance() as Address;
        // SAFETY: the destination is the value, which the copy fills, and the contract above.
        unsafe { self.copy(to, from, size_of::<T>(), Direction::DeviceToHost).map(|()| value.assume_init()) }
    }

    /// Runs a kernel to its end, which also shows what it printed. Those of other threads run beside it.
    ///
    /// # Safety
    /// The kernel has a 64-bit parameter for each argument, and may change whatever memory it can reach.
    pub unsafe fn run(&self, function: Function, shape: LaunchShape, arguments: &[u64]) -> Result<()> {
        let idle = self.device.idle_streams.lock().pop();
        let stream = idle.map_or_else(|| self.driver.create_stream(stream_flag::NON_BLOCKING, 0), Ok)?;
        let pointers: Vec<*const c_void> = arguments.iter().map(|value| std::ptr::from_ref(value).cast()).collect();
        let finished = self.device.releaser.during(|| {
            // SAFETY: the contract above.
            unsafe { self.driver.launch(function, shape, stream, pointers.as_ptr()) }?;
            self.driver.synchronize_stream(stream)
        });
        self.device.idle_streams.lock().push(stream);
        finished
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(context) = self.displaced {
            // If the program's context has gone bad, its own next call will say so.
            let _ = self.driver.set_current_context(context);
        }
    }
}

impl Buffer<'_> {
    pub fn address(&self) -> Address {
        self.allocation.address
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // Only a failed context refuses, and the next call reports that.
        let _ = self.session.release(&[self.allocation]);
    }
}
