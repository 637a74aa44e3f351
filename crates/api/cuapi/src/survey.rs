//! What NVIDIA's driver says of itself and its boards.

use std::ffi::c_int;

use ptxkit_cuda_abi::Error;
use ptxkit_target::Arch;

use crate::driver::Driver;
use crate::select::{Installed, SONAME, SelectError};

/// What NVIDIA hardware and software this machine has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// As [`Driver::version`] gives it. `None` if there is no driver.
    pub driver_version: Option<c_int>,
    /// The boards that `CUDA_VISIBLE_DEVICES` lets through.
    pub boards: Vec<Board>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub name: String,
    pub arch: Arch,
}

/// Asks NVIDIA's driver for its boards, whatever `PTXKIT_DEVICE` says. Only a driver that fails is an error.
pub fn survey_nvidia() -> Result<Survey, SelectError> {
    let survey = match Installed::find()? {
        Installed::Nothing | Installed::Cpu => Ok(Survey::default()),
        Installed::NoBoard(driver) => {
            driver.version().map(|version| Survey { driver_version: Some(version), boards: Vec::new() })
        }
        Installed::Gpu(driver) => driver.survey(),
    };
    survey.map_err(SelectError::GpuFailed)
}

/// The version of NVIDIA's driver, if there is one that tells. Unlike a survey, this wakes no board.
pub fn nvidia_driver_version() -> Option<c_int> {
    Driver::open(SONAME.as_ref(), 0).ok().filter(|driver| !driver.is_ours())?.version().ok()
}

impl Driver {
    /// Lists the driver's boards, with only functions that the oldest drivers have.
    pub fn survey(&self) -> Result<Survey, Error> {
        let boards = (0..self.device_count()?).map(|ordinal| board(self, ordinal)).collect::<Result<_, _>>()?;
        Ok(Survey { driver_version: Some(self.version()?), boards })
    }
}

fn board(driver: &Driver, ordinal: c_int) -> Result<Board, Error> {
    let device = driver.device(ordinal)?;
    Ok(Board { name: driver.device_name(device)?, arch: driver.device_arch(device)? })
}
