//! A client of the CUDA driver API, which is the only seam between ptxkit's runtimes and a device.
//!
//! [`Driver::shared`] picks NVIDIA's driver or ptxkit's own once per process, and the same code drives either.
//! The types that it takes and gives are those of [`ptxkit_cuda_abi`].

mod driver;
mod select;
mod survey;
mod symbols;

pub use driver::Driver;
pub use driver::link::CompilerOptions;
pub use driver::memory::PointerInfo;
pub use select::{Choice, SelectError};
pub use survey::{Board, Survey, nvidia_driver_version, survey_nvidia};
pub use symbols::{SafeSymbols, Symbols};
