//! Device numbers, and starting a device on its first use.

use std::ffi::CString;
use std::process;
use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use ptxkit_cuapi::Driver;
use ptxkit_cuda_abi::{Context, Stream, device_attribute, limit};

use crate::pool::{Pool, USUAL_LARGEST_BLOCK};
use crate::release::Releaser;
use crate::report::debug;
use crate::settings::settings;
use crate::shape::Capacity;

static DEVICES: OnceLock<Vec<OnceLock<Result<Device>>>> = OnceLock::new();

pub struct Device {
    pub number: i32,
    pub context: Context,
    pub capacity: Capacity,
    pub idle_streams: Mutex<Vec<Stream>>,
    pub pool: Pool,
    pub releaser: Releaser,
    /// The process that started the device. A child of `fork` has none of the driver's threads.
    process: u32,
}

pub fn driver() -> Result<&'static Driver> {
    Driver::shared().map_err(|error| anyhow!("{error}"))
}

/// Loads the driver, and does now all that needs the dynamic loader's lock. A constructor that `dlopen` runs holds that
/// lock, and may wait for a region on one of libomp's threads. If there is no driver, the first construct will say so.
pub fn load_driver() {
    if let Ok(driver) = driver() {
        driver.symbols().look_up_all();
        largest_pooled_block(driver);
    }
}

/// A driver that checks each access against its allocations could not see the ends of a mapping in a pooled block.
fn largest_pooled_block(driver: &Driver) -> usize {
    static BYTES: OnceLock<usize> = OnceLock::new();
    *BYTES.get_or_init(|| settings().pooled_bytes.unwrap_or(if driver.is_ours() { 0 } else { USUAL_LARGEST_BLOCK }))
}

/// A name for each device that is the same in every process, and last the host's.
pub fn uids() -> Result<&'static [CString]> {
    static UIDS: OnceLock<Vec<CString>> = OnceLock::new();
    if let Some(uids) = UIDS.get() {
        return Ok(uids);
    }
    let uid = |number| {
        let driver = driver()?;
        let uuid = u128::from_be_bytes(driver.device_uuid(driver.device(number)?)?);
        let digits = format!("{uuid:032x}");
        // The form in which `nvidia-smi -L` shows it.
        Ok(CString::new(format!("GPU-{}", [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")))?)
    };
    let uids = (0..count()?).map(uid).chain([Ok(c"HOST".to_owned())]).collect::<Result<_>>()?;
    Ok(UIDS.get_or_init(|| uids))
}

/// The number of devices, which is also the host's number.
///
/// A driver that fails is an error, since 0 would send every region to the host.
pub fn count() -> Result<i32> {
    Ok(if settings().is_disabled { 0 } else { slots()?.len() as i32 })
}

/// The device with this number, which is started if need be. `None` stands for the host.
pub fn find(number: i64) -> Result<Option<&'static Device>> {
    let count = count()?;
    if number == i64::from(count) || settings().is_disabled {
        return Ok(None);
    }
    let Some(slot) = slots()?.get(number as usize) else {
        let devices =
            if count == 1 { "the only device is 0".to_owned() } else { format!("devices are 0 to {}", count - 1) };
        bail!("there is no device {number}; {devices}, and {count} is the host");
    };
    let driver = driver()?;
    let device = slot.get_or_init(|| Device::start(driver, number as i32));
    let device = device.as_ref().map_err(|error| anyhow!("device {number} did not start: {error:#}"))?;
    ensure!(device.process == process::id(), "a child of fork() cannot use the device that its parent started");
    Ok(Some(device))
}

/// The number of devices that the driver has, or 0 if it has yet to be asked.
pub fn known_count() -> usize {
    DEVICES.get().map_or(0, Vec::len)
}

/// The devices that this process has used.
pub fn started() -> impl Iterator<Item = &'static Device> {
    let slots = DEVICES.get().into_iter().flatten();
    slots.filter_map(|slot| slot.get()?.as_ref().ok()).filter(|device| device.process == process::id())
}

fn slots() -> Result<&'static [OnceLock<Result<Device>>]> {
    if let Some(slots) = DEVICES.get() {
        return Ok(slots);
    }
    let count = driver()?.device_count()?;
    Ok(DEVICES.get_or_init(|| (0..count).map(|_| OnceLock::new()).collect()))
}

impl Device {
    fn start(driver: &Driver, number: i32) -> Result<Self> {
        let handle = driver.device(number)?;
        debug!("Starting device {number}, {}", driver.device_name(handle)?);
        let attribute = |name| driver.device_attribute(handle, name).map(|value| value as u32);
        let capacity = Capacity {
            warp_size: attribute(device_attribute::WARP_SIZE)?,
            multiprocessors: attribute(device_attribute::MULTIPROCESSOR_COUNT)?,
            threads_per_multiprocessor: attribute(device_attribute::THREADS_PER_MULTIPROCESSOR)?,
        };
        let context = driver.retain_primary_context(handle)?;
        let displaced = driver.current_context()?;
        driver.set_current_context(context)?;
        for (name, limit, bytes) in [
            ("LIBOMPTARGET_STACK_SIZE", limit::STACK_SIZE, settings().stack_bytes),
            ("LIBOMPTARGET_HEAP_SIZE", limit::MALLOC_HEAP_SIZE, settings().heap_bytes),
        ] {
            let Some(bytes) = bytes else { continue };
            driver.set_limit(limit, bytes).with_context(|| format!("it refuses {name}={bytes}"))?;
        }
        let (_, device_bytes) = driver.memory_info()?;
        let (pool, releaser) = (Pool::new(largest_pooled_block(driver), device_bytes), Releaser::new(device_bytes));
        displaced.map(|context| driver.set_current_context(context)).transpose()?;
        Ok(Self { number, context, capacity, idle_streams: Mutex::default(), pool, releaser, process: process::id() })
    }
}
