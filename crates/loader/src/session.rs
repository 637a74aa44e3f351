//! A loaded image, and running its kernels while the host serves them.

use std::cell::Cell;
use std::ffi::{CStr, OsString, c_void};
use std::os::unix::ffi::OsStrExt;
use std::panic::resume_unwind;
use std::ptr::NonNull;
use std::thread::ScopedJoinHandle;

use anyhow::{Context, Result, bail, ensure};
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{
    Address, Direction, Error, Function, LaunchShape, Module, Stream, context_flag, function_attribute,
    host_memory_flag, stream_flag,
};

use crate::ending::{Deadline, Ending};
use crate::limits::Limits;
use crate::serving::{Outcome, Service, serve};
use crate::{Image, Settings};

/// As much as the main thread usually has.
const COMPILER_STACK: usize = 8 << 20;

/// Nothing in it is ever freed: the process ends with the program.
pub struct Session<'a> {
    pub driver: &'a Driver,
    /// The grid that runs `main`.
    pub shape: LaunchShape,
    pub limits: Limits,
    settings: &'a Settings,
    context: ptxkit_cuda_abi::Context,
    module: Module,
    stream: Stream,
    deadline: Cell<Option<Deadline>>,
}

pub struct Kernel {
    function: Function,
    shape: LaunchShape,
}

/// `argc` and `argv`, or the same for the environment, on the device.
pub struct Strings {
    pub count: u64,
    pub table: Address,
}

impl<'a> Session<'a> {
    pub fn open(image: &Image, settings: &'a Settings, driver: &'a Driver) -> Result<Self> {
        let shape = settings.shape()?;
        let device = driver.device(0)?;
        // Otherwise a GPU's driver spins while it waits.
        driver.set_primary_context_flags(device, context_flag::BLOCKING_SYNC)?;
        // A fault is told after the output that came before it.
        driver.hold_fault_explanations();
        let context = driver.retain_primary_context(device)?;
        driver.set_current_context(context)?;
        let limits = Limits::apply(settings, shape, driver, device)?;
        let module = image.load(driver, settings.compiler)?;
        let stream = driver.create_stream(stream_flag::NON_BLOCKING, 0)?;
        Ok(Self { driver, shape, limits, settings, context, module, stream, deadline: Cell::new(None) })
    }

    pub fn has_variable(&self, name: &CStr) -> bool {
        self.driver.variable(self.module, name).is_ok()
    }

    pub fn variable(&self, name: &CStr) -> Result<(Address, usize)> {
        self.driver.variable(self.module, name).with_context(|| format!("looking for the variable {name:?}"))
    }

    pub fn has_kernel(&self, name: &CStr) -> Result<bool> {
        match self.driver.function(self.module, name) {
            Err(Error::NOT_FOUND) => Ok(false),
            found => found.map(|_| true).with_context(|| format!("loading the kernel {name:?}")),
        }
    }

    /// Look all kernels up before the first runs, so that a program that cannot run has no effect.
    pub fn kernel(&self, name: &CStr, shape: LaunchShape) -> Result<Kernel> {
        self.checked_kernel(name, self.driver.function(self.module, name), shape)
    }

    /// Looks a kernel up while `meanwhile` runs. A driver compiles each then, which is most of a short program's time.
    pub fn kernel_beside<T>(
        &self,
        name: &CStr,
        shape: LaunchShape,
        meanwhile: impl FnOnce() -> Result<T>,
    ) -> Result<(Kernel, T)> {
        let (driver, context, module) = (self.driver, self.context, self.module);
        let (found, other) = std::thread::scope(|scope| {
            let look_up = move || driver.set_current_context(context).and_then(|()| driver.function(module, name));
            let thread = std::thread::Builder::new().stack_size(COMPILER_STACK).spawn_scoped(scope, look_up);
            let other = meanwhile();
            let join = |thread: ScopedJoinHandle<'_, _>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            // With no room for another thread, this one does both.
            (thread.map_or_else(|_| look_up(), join), other)
        });
        Ok((self.checked_kernel(name, found, shape)?, other?))
    }

    fn checked_kernel(&self, name: &CStr, found: Result<Function, Error>, shape: LaunchShape) -> Result<Kernel> {
        let function = found.with_context(|| format!("loading the kernel {name:?}"))?;
        let attribute = |attribute| self.driver.function_attribute(function, attribute);
        let most = attribute(function_attribute::MAX_THREADS_PER_BLOCK)?;
        ensure!(
            shape.threads_per_block() <= most as u32,
            "the device can run at most {most} of this program's threads in a block; use --blocks for more"
        );
        if self.settings.prints_resources {
            let (registers, frame) =
                (attribute(function_attribute::REGISTERS)?, attribute(function_attribute::LOCAL_BYTES)?);
            say(format_args!(
                "kernel {}: {registers} registers, {frame} bytes of local memory",
                name.to_string_lossy()
            ));
        }
        Ok(Kernel { function, shape })
    }

    pub fn read<const N: usize>(&self, from: Address) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        let to = bytes.as_mut_ptr().expose_provenance() as Address;
        // SAFETY: the size is the array's, and the copy is done on return.
        unsafe { self.driver.copy(to, from, N, Direction::DeviceToHost, None) }?;
        Ok(bytes)
    }

    pub fn write(&self, to: Address, bytes: &[u8]) -> Result<()> {
        let from = bytes.as_ptr().expose_provenance() as Address;
        // SAFETY: the size is the slice's, and it is borrowed until the copy is done.
        unsafe { self.driver.copy(to, from, bytes.len(), Direction::HostToDevice, Some(self.stream)) }?;
        Ok(self.driver.synchronize_stream(self.stream)?)
    }

    pub fn set_pointer(&self, name: &CStr, value: Address) -> Result<()> {
        let (address, size) = self.variable(name)?;
        ensure!(size == size_of::<Address>(), "{name:?} has {size} bytes, and so is not a pointer");
        self.write(address, &value.to_le_bytes())
    }

    pub fn upload(&self, bytes: &[u8]) -> Result<Address> {
        let address = self.driver.allocate(bytes.len())?;
        self.write(address, bytes).map(|()| address)
    }

    /// A table of pointers that ends in a null one, and then the strings.
    pub fn upload_strings(&self, strings: &[OsString]) -> Result<Strings> {
        let table_bytes = size_of::<Address>() * (strings.len() + 1);
        let size = table_bytes + strings.iter().map(|string| string.len() + 1).sum::<usize>();
        // Some C libraries read a string a whole word at a time.
        let table = self.driver.allocate(size.next_multiple_of(16))?;
        let mut bytes = vec![0; table_bytes];
        for (index, string) in strings.iter().enumerate() {
            let address = table + bytes.len() as u64;
            bytes.as_chunks_mut().0[index] = address.to_le_bytes();
            bytes.extend(string.as_bytes().iter().chain(&[0]));
        }
        self.write(table, &bytes).map(|()| Strings { count: strings.len() as u64, table })
    }

    /// Zeroed memory that the host and a running kernel share, and where the device sees it.
    pub fn share(&self, size: usize) -> Result<(NonNull<u8>, Address)> {
        let on_host = self.driver.allocate_pinned(size, host_memory_flag::MAPPED)?;
        let start = NonNull::new(std::ptr::with_exposed_provenance_mut::<u8>(on_host as usize));
        let start = start.context("the driver gave no memory")?;
        // SAFETY: the allocation is new, and of that size.
        unsafe { start.write_bytes(0, size) };
        Ok((start, self.driver.mapped_address(on_host, 0)?))
    }

    /// Returns when the kernel does. If the program ends first, so does the process.
    pub fn run(&self, kernel: &Kernel, arguments: &[u64], service: &mut impl Service) -> Result<()> {
        let deadline = self.launch(kernel, arguments)?;
        let outcome = serve(service, deadline, || self.driver.query_stream(self.stream));
        service.flush();
        match outcome {
            Ok(Outcome { kernel, has_aborted }) => self.conclude(kernel, has_aborted),
            Err(ending) => ending.end_process(),
        }
    }

    /// As [`Self::run`], for a kernel that asks nothing of the host.
    pub fn run_unattended(&self, kernel: &Kernel, arguments: &[u64]) -> Result<()> {
        self.launch(kernel, arguments)?;
        self.conclude(self.driver.synchronize_stream(self.stream), false)
    }

    /// Each argument is in the low bytes of its word. The program's time starts with its first kernel.
    fn launch(&self, kernel: &Kernel, arguments: &[u64]) -> Result<Option<Deadline>> {
        if let (None, Some(limit)) = (self.deadline.get(), self.settings.timeout.filter(|limit| !limit.is_zero())) {
            self.deadline.set(Some(Deadline::start(limit)?));
        }
        let pointers: Vec<*const c_void> = arguments.iter().map(|word| std::ptr::from_ref(word).cast()).collect();
        // SAFETY: the kernel's name says what it takes, and the only host memory that it can reach is there for it.
        unsafe { self.driver.launch(kernel.function, kernel.shape, self.stream, pointers.as_ptr()) }
            .context("the device refuses the launch")?;
        Ok(self.deadline.get())
    }

    fn conclude(&self, kernel: Result<(), Error>, has_aborted: bool) -> Result<()> {
        let explanation = self.driver.fault_explanation();
        let message = match kernel {
            // The first line would speak of the trap that ends `abort`. The others say where it is.
            _ if has_aborted => {
                let place = explanation.iter().flat_map(|text| text.lines().skip(1));
                Vec::from_iter(["the program aborted"].into_iter().chain(place)).join("\n")
            }
            Ok(()) => return Ok(()),
            Err(error @ Error::LAUNCH_OUT_OF_RESOURCES) => {
                bail!("{}; try fewer threads or a smaller --stack", explanation.unwrap_or_else(|| error.to_string()))
            }
            Err(error) => {
                let mut message = explanation.unwrap_or_else(|| format!("the program trapped or faulted: {error}"));
                if error == Error::HARDWARE_STACK_ERROR {
                    message += &format!("\n  {}", self.limits.stack_advice());
                } else if error == Error::ILLEGAL_ADDRESS && !self.driver.is_ours() {
                    message += &format!("\n  a GPU reports a stack overflow so too; {}", self.limits.stack_advice());
                }
                message
            }
        };
        Ending::Failure(message).end_process()
    }
}
