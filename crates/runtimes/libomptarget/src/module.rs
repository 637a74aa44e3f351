//! An image on one device: its variables, constructors and kernels.

use std::collections::hash_map;
use std::ffi::{CStr, CString};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use ptxkit_cuda_abi::{Address, Error, Function, LaunchShape, function_attribute};
use rustc_hash::FxHashMap;

use crate::abi::{DeviceEnvironment, KernelEnvironment};
use crate::image::{Image, Symbol};
use crate::item::POINTER_BYTES;
use crate::report::{Hex, debug};
use crate::session::Session;
use crate::settings::settings;
use crate::shape::{Limits, Mode};
use crate::source::Source;
use crate::table::{Entry, Origin, Table};
use crate::{device, mapping};

const CONSTRUCTORS: &CStr = c"nvptx$device$init";
const DESTRUCTORS: &CStr = c"nvptx$device$fini";
/// The rate of `%globaltimer`, by which device code tells the time.
const CLOCK_HERTZ: u64 = 1_000_000_000;

pub struct Module {
    pub image: Arc<Image>,
    handle: ptxkit_cuda_abi::Module,
    kernels: FxHashMap<Address, Arc<Kernel>>,
    /// The kernel that runs the destructors, until it has run.
    destructors: Option<Function>,
    indirect_functions: Option<Address>,
}

pub struct Kernel {
    pub name: String,
    pub function: Function,
    pub limits: Limits,
    /// The size of the buffer in which teams combine their results.
    pub reduction_bytes: usize,
}

impl Module {
    /// Enters the image's variables in `table`, and runs its constructors.
    pub fn load(session: &Session, image: Arc<Image>, table: &mut Table) -> Result<Self> {
        image.check_requirements()?;
        debug!("Loading an image of {} bytes on device {}", size_of_val(&*image.code), session.number());
        // SAFETY: the code is what the program registered, aligned and terminated.
        let handle = unsafe { session.driver.load_module(image.code.as_ptr().cast()) }
            .map_err(|failure| anyhow!("{}", failure.to_string().trim_end()))?;
        let kernels = FxHashMap::default();
        let mut module = Self { image, handle, kernels, destructors: None, indirect_functions: None };

        for variable in &module.image.variables {
            module.declare(table, variable, variable.size, module.address_of(session, variable, variable.size)?);
        }
        module.refer_to_host(session, table)?;
        let mut functions = Vec::new();
        for function in &module.image.indirect_functions {
            // SAFETY: any bits are an address.
            let on_device = unsafe { session.read(module.address_of(session, function, POINTER_BYTES)?) }?;
            // So that a pointer to the function is translated like any other.
            module.declare(table, function, 1, on_device);
            functions.push([function.host, on_device]);
        }
        for virtual_table in &module.image.virtual_tables {
            // SAFETY: any bits are an address.
            let on_device: Address =
                unsafe { session.read(module.address_of(session, virtual_table, POINTER_BYTES)?) }?;
            // An object that the host has made may point to any of its slots.
            let slots = (0..virtual_table.size).step_by(POINTER_BYTES as usize);
            functions.extend(slots.map(|offset| [virtual_table.host + offset, on_device + offset]));
        }
        module.describe_device(session, functions)?;

        if let Some(constructors) = optional(session.driver.function(handle, CONSTRUCTORS))? {
            run_alone(session, constructors).context("a constructor failed on the device")?;
        }
        module.destructors = optional(session.driver.function(handle, DESTRUCTORS))?;
        // NVIDIA's driver loads a kernel at its first look-up, and waits for running kernels to do so. One region may
        // wait for another, so they are all loaded now. A failure shows when the region runs.
        if !session.driver.is_ours() {
            module.image.kernels.values().for_each(|name| _ = session.driver.function(handle, name));
        }
        Ok(module)
    }

    pub fn run_destructors(&mut self, session: &Session) -> Result<()> {
        let Some(destructors) = self.destructors.take() else { return Ok(()) };
        run_alone(session, destructors).context("a destructor failed on the device")
    }

    pub fn unload(mut self, session: &Session, table: &mut Table) -> Result<()> {
        debug!("Unloading an image from device {}", session.number());
        self.run_destructors(session)?;
        table.remove_all(Origin::Declared(self.handle));
        // SAFETY: the host code that could name the module's kernels is gone.
        unsafe {
            session.driver.unload_module(self.handle)?;
            self.indirect_functions.map(|address| session.driver.free(address)).transpose()?;
        }
        Ok(())
    }

    /// The kernel of a target region, or `None` if the region is not one of this image's.
    pub fn kernel(&mut self, session: &Session, region: Address) -> Result<Option<Arc<Kernel>>> {
        let Some(name) = self.image.kernels.get(&region) else { return Ok(None) };
        let kernel = match self.kernels.entry(region) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(place) => {
                let kernel = Kernel::find(session, self.handle, name);
                place.insert(Arc::new(kernel.with_context(|| format!("cannot load the kernel {name:?}"))?))
            }
        };
        Ok(Some(Arc::clone(kernel)))
    }

    /// Under unified shared memory, points each reference that no mapping has attached at the host's variable.
    pub fn refer_to_host(&self, session: &Session, table: &mut Table) -> Result<()> {
        for &Symbol { host, referent, .. } in &self.image.variables {
            let is_unset = table.is_unified && table.find_byte(host).is_some_and(|entry| entry.attached.is_empty());
            referent
                .filter(|_| is_unset)
                .map(|referent| mapping::attach(session, table, host, referent))
                .transpose()?;
        }
        Ok(())
    }

    fn address_of(&self, session: &Session, symbol: &Symbol, least_size: u64) -> Result<Address> {
        let name = symbol.name.to_string_lossy();
        let (address, size) = optional(session.driver.variable(self.handle, &symbol.name))?
            .with_context(|| format!("`{name}` is declared for the target, but the device code does not define it"))?;
        ensure!(size as u64 >= least_size, "`{name}` has {least_size} bytes on the host and {size} on the device");
        Ok(address)
    }

    fn declare(&self, table: &mut Table, symbol: &Symbol, size: u64, on_device: Address) {
        let (host, name) = (symbol.host..symbol.host + size, symbol.name.to_string_lossy());
        // Each file that defines an inline variable lists it.
        if table.find(host.clone()).is_none() {
            debug!("Variable {name} of {size} bytes is at {}, and {} on the device", Hex(host.start), Hex(on_device));
            table.insert(Entry::new(host, on_device, Origin::Declared(self.handle), Source::named(&name)));
        }
    }

    fn describe_device(&mut self, session: &Session, mut functions: Vec<[Address; 2]>) -> Result<()> {
        let variable = optional(session.driver.variable(self.handle, c"__omp_rtl_device_environment"))?;
        let Some((address, _)) = variable else { return Ok(()) };
        if !functions.is_empty() {
            functions.sort_unstable();
            functions.dedup();
            let list = session.driver.allocate(size_of_val(&*functions))?;
            self.indirect_functions = Some(list);
            session.write(list, &*functions)?;
        }
        let capacity = session.device.capacity;
        let environment = DeviceEnvironment {
            debug_kind: 0,
            device_count: device::count()? as u32,
            device_number: session.number() as u32,
            dynamic_shared_bytes: settings().dynamic_shared_bytes,
            clock_hertz: CLOCK_HERTZ,
            indirect_functions: self.indirect_functions.unwrap_or(0),
            indirect_function_count: functions.len() as u64,
            resident_warps: capacity.resident_threads() / u64::from(capacity.warp_size),
        };
        Ok(session.write(address, &environment)?)
    }
}

impl Kernel {
    fn find(session: &Session, module: ptxkit_cuda_abi::Module, name: &CStr) -> Result<Self> {
        let function = session.driver.function(module, name)?;
        let most_threads = session.driver.function_attribute(function, function_attribute::MAX_THREADS_PER_BLOCK)?;
        let name = name.to_string_lossy().into_owned();
        let variable = optional(session.driver.variable(module, &CString::new(format!("{name}_kernel_environment"))?))?;
        // SAFETY: the environment is all integers.
        let environment =
            variable.map(|(address, _)| unsafe { session.read::<KernelEnvironment>(address) }).transpose()?;
        let mode = environment.map_or(Ok(Mode::Bare), |environment| Mode::from_code(environment.mode))?;
        let environment = environment.unwrap_or_default();
        let reduction_bytes = environment.reduction_record_bytes as usize * environment.reduction_records as usize;
        let limits = Limits {
            mode,
            most_threads: most_threads as u32,
            team_threads: (environment.max_threads > 0).then_some(environment.max_threads as u32),
            reduces_across_teams: reduction_bytes > 0,
        };
        Ok(Self { name, function, limits, reduction_bytes })
    }
}

fn run_alone(session: &Session, function: Function) -> ptxkit_cuda_abi::Result<()> {
    // SAFETY: the kernels that run constructors and destructors have no parameters.
    unsafe { session.run(function, LaunchShape { grid: [1; 3], block: [1; 3], shared_bytes: 0 }, &[]) }
}

fn optional<T>(found: ptxkit_cuda_abi::Result<T>) -> ptxkit_cuda_abi::Result<Option<T>> {
    match found {
        Err(Error::NOT_FOUND) => Ok(None),
        found => found.map(Some),
    }
}
