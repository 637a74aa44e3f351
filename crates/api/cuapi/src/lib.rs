//! A client of the CUDA driver API, which is the only seam between ptxkit's runtimes and a device.
//!
//! [`Driver::shared`] picks NVIDIA's driver or ptxkit's own once per process, and the same code drives either.
//! [`abi`], [`boundary`] and [`entry_point`] also serve the libraries that stand on the other side of a C interface.

pub mod abi;
pub mod boundary;
mod driver;
pub mod entry_point;
mod error;
mod select;
mod survey;
mod symbols;

pub use driver::{CompilerOptions, Context, Device, Driver, Event, Function, LoadFailure, Module, PointerInfo, Stream};
pub use error::{Error, Result, Status, require};
pub use select::{Choice, SelectError, loads_eagerly};
pub use survey::{Board, Survey, nvidia_driver_version, survey_nvidia};
