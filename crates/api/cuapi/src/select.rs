//! Which driver a process gets: NVIDIA's, or ptxkit's own.

use std::ffi::{CStr, OsStr, c_int};
use std::io::IsTerminal;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use libloading::os::unix::Library;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{CPU_DRIVER_MARK, Error};

use crate::driver::Driver;
use crate::symbols::Symbols;

pub(crate) const SONAME: &str = "libcuda.so.1";
/// The folder beside the runtimes that holds our driver, which on their search path would hide NVIDIA's.
const CPU_DRIVER_FOLDER: &str = "cpu";

/// The values of `PTXKIT_DEVICE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// The GPU if there is one, else the CPU.
    #[default]
    Auto,
    Gpu,
    Cpu,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum SelectError {
    #[error("PTXKIT_DEVICE is `{0}`; it takes auto, gpu or cpu")]
    BadChoice(String),
    #[error("the GPU was asked for, but only the CPU device can check a program")]
    CheckedOnGpu,
    #[error("the GPU was asked for, but NVIDIA's driver ({SONAME}) is not installed")]
    NoDriver,
    #[error("the GPU was asked for, but NVIDIA's driver finds no board")]
    NoBoard,
    #[error("NVIDIA's driver is installed but does not load: {0}; PTXKIT_DEVICE=cpu runs without it")]
    GpuDriverBroken(String),
    #[error("NVIDIA's driver failed: {0}; PTXKIT_DEVICE=cpu runs without it")]
    GpuFailed(Error),
    #[error("cannot load the CPU device's driver: {0}")]
    CpuDriverMissing(String),
    #[error("the CPU device did not start: {0}")]
    CpuFailed(Error),
}

/// What the dynamic loader finds under the driver's name.
pub(crate) enum Installed {
    Nothing,
    /// ptxkit's own, which the program is linked to or has on its search path.
    Cpu,
    NoBoard(Driver),
    Gpu(Driver),
}

impl Driver {
    /// The process's driver, chosen by `PTXKIT_DEVICE` on the first call.
    ///
    /// ptxkit's own is `cpu/libcuda.so.1` beside the real file of the library or program that holds this crate.
    pub fn shared() -> Result<&'static Self, &'static SelectError> {
        static SHARED: OnceLock<Result<Driver, SelectError>> = OnceLock::new();
        SHARED.get_or_init(|| Self::select(Choice::from_environment()?, None)).as_ref()
    }

    /// Loads and initialises a driver. `cpu_driver` is where ptxkit's own is, if not in its usual place.
    ///
    /// When the choice is left to it, it says on a terminal what it chose.
    pub fn select(choice: Choice, cpu_driver: Option<&Path>) -> Result<Self, SelectError> {
        Self::select_with(choice, || cpu_driver.map_or_else(usual_cpu_driver, |path| Ok(path.to_owned())))
    }

    /// As [`Self::select`], but looks for ptxkit's own driver only if it is needed.
    pub fn select_with(
        choice: Choice,
        find_cpu_driver: impl FnOnce() -> Result<PathBuf, SelectError>,
    ) -> Result<Self, SelectError> {
        let start_cpu = || Self::start_cpu(find_cpu_driver);
        if choice == Choice::Cpu {
            return start_cpu();
        }
        let (driver, remark) = match (Installed::find()?, choice) {
            (Installed::Gpu(driver), _) => (driver, "running on the GPU"),
            (Installed::NoBoard(_), Choice::Gpu) => return Err(SelectError::NoBoard),
            (_, Choice::Gpu) => return Err(SelectError::NoDriver),
            (Installed::Cpu, _) => (start_cpu()?, "running on the CPU device"),
            _ => (start_cpu()?, "no NVIDIA GPU was found; running on the CPU device"),
        };
        if choice == Choice::Auto && std::io::stderr().is_terminal() {
            say(remark);
        }
        Ok(driver)
    }

    fn start_cpu(find: impl FnOnce() -> Result<PathBuf, SelectError>) -> Result<Self, SelectError> {
        // If the process has our driver already, a second copy would not know its contexts and memory.
        let driver = match Self::open(SONAME.as_ref(), libc::RTLD_NOLOAD).ok().filter(Self::is_ours) {
            Some(loaded) => loaded,
            None => Self::open(find()?.as_os_str(), 0).map_err(SelectError::CpuDriverMissing)?,
        };
        driver.symbols.safe().cuInit(0).map(|()| driver).map_err(SelectError::CpuFailed)
    }

    /// Ends a checked run, in a process that will not run its destructors. Says whether the checker found an error.
    pub fn finish_checking(ended_well: bool) -> bool {
        let loaded =
            ptxkit_findings::is_wanted().then(|| Self::open(SONAME.as_ref(), libc::RTLD_NOLOAD).ok()).flatten();
        loaded.is_some_and(|driver| driver.symbols.safe().ptxkitFinishCheck(ended_well.into()) == Err(Error::ASSERT))
    }

    /// Whether this is the CPU device's driver.
    pub fn is_ours(&self) -> bool {
        self.is_ours
    }

    pub(crate) fn open(name: &OsStr, more_flags: c_int) -> Result<Self, String> {
        // A driver starts threads, so it must never be unmapped.
        let flags = libc::RTLD_NOW | libc::RTLD_LOCAL | libc::RTLD_NODELETE | more_flags;
        // SAFETY: a CUDA driver's initialisers may run at any time, on any thread.
        let library = unsafe { Library::open(Some(name), flags) }.map_err(|error| error.to_string())?;
        let symbols = Symbols::new(library);
        Ok(Self { is_ours: symbols.has(CPU_DRIVER_MARK), symbols })
    }
}

impl Installed {
    pub(crate) fn find() -> Result<Self, SelectError> {
        let driver = match Driver::open(SONAME.as_ref(), 0) {
            Ok(driver) => driver,
            // In every locale, the loader's message starts with the bare name only if it found no such file. If it
            // found one, it starts with that file's path or with the name of a library that the file needs.
            Err(message) if message.starts_with(SONAME) => return Ok(Self::Nothing),
            Err(message) => return Err(SelectError::GpuDriverBroken(message)),
        };
        if driver.is_ours() {
            return Ok(Self::Cpu);
        }
        match driver.symbols.safe().cuInit(0).and_then(|()| driver.device_count()) {
            // The toolkit's stub is only for linking against.
            Err(Error::STUB_LIBRARY) => Ok(Self::Nothing),
            Ok(0) | Err(Error::NO_DEVICE) => Ok(Self::NoBoard(driver)),
            Ok(_) => Ok(Self::Gpu(driver)),
            Err(error) => Err(SelectError::GpuFailed(error)),
        }
    }
}

impl Choice {
    /// Reads `PTXKIT_DEVICE`. Unset and empty mean `auto`.
    pub fn from_environment() -> Result<Self, SelectError> {
        let setting = std::env::var_os("PTXKIT_DEVICE").filter(|setting| !setting.is_empty());
        setting.map_or(Ok(Self::Auto), |setting| setting.to_string_lossy().parse())?.narrowed_for_checking()
    }

    /// Narrows the choice to the CPU device, if the environment asks for checking.
    pub fn narrowed_for_checking(self) -> Result<Self, SelectError> {
        match (self, ptxkit_findings::is_wanted()) {
            (_, false) => Ok(self),
            (Self::Gpu, true) => Err(SelectError::CheckedOnGpu),
            (_, true) => Ok(Self::Cpu),
        }
    }
}

impl FromStr for Choice {
    type Err = SelectError;

    fn from_str(text: &str) -> Result<Self, SelectError> {
        match text {
            "auto" => Ok(Self::Auto),
            "gpu" => Ok(Self::Gpu),
            "cpu" => Ok(Self::Cpu),
            _ => Err(SelectError::BadChoice(text.to_owned())),
        }
    }
}

impl SelectError {
    /// The code that a CUDA call returns for this.
    pub fn code(&self) -> Error {
        match self {
            Self::NoDriver | Self::NoBoard => Error::NO_DEVICE,
            Self::GpuFailed(error) => *error,
            Self::BadChoice(_)
            | Self::CheckedOnGpu
            | Self::GpuDriverBroken(_)
            | Self::CpuDriverMissing(_)
            | Self::CpuFailed(_) => Error::NOT_INITIALIZED,
        }
    }
}

fn usual_cpu_driver() -> Result<PathBuf, SelectError> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `info` is writable, and the other address is only compared.
    if unsafe { libc::dladdr(usual_cpu_driver as *const _, info.as_mut_ptr()) } == 0 {
        return Err(SelectError::CpuDriverMissing("the runtime cannot tell which file it came from".to_owned()));
    }
    // SAFETY: `dladdr` succeeded, so it filled `info`, and the name lives as long as this code.
    let own_file = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(info.assume_init().dli_fname) }.to_bytes()));
    let real_file = own_file
        .canonicalize()
        .map_err(|error| SelectError::CpuDriverMissing(format!("{}: {error}", own_file.display())))?;
    Ok(real_file.with_file_name(CPU_DRIVER_FOLDER).join(SONAME))
}
