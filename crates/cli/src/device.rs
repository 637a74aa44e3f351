//! The device that a program is going to meet on this machine.

use std::io::Write;

use anyhow::{Context, anyhow};
use ptxkit_cuapi::{Choice, SelectError, survey_nvidia};
use ptxkit_target::Arch;

use crate::embedded;

pub const CPU_BOARD_VARIABLE: &str = "PTXKIT_CPU_ARCH";

pub enum Device {
    /// With the oldest board's architecture, which suits them all.
    Gpu(Arch),
    Cpu,
}

/// What `--device` says, or else `PTXKIT_DEVICE`.
pub fn choice(flag: Option<&str>) -> anyhow::Result<Choice> {
    match flag {
        Some(name) => {
            let choice: Choice = name.parse().map_err(|_| anyhow!("--device takes auto, gpu or cpu, not `{name}`"))?;
            Ok(choice.narrowed_for_checking()?)
        }
        None => Ok(Choice::from_environment()?),
    }
}

/// `ptxkit cpu-driver`, which is how `ptxkit-loader` finds the CPU device.
pub fn print_cpu_driver() -> anyhow::Result<()> {
    let path = embedded::sysroot()?.cpu_driver();
    Ok(std::io::stdout().write_all(&[path.as_os_str().as_encoded_bytes(), b"\n"].concat())?)
}

impl Device {
    /// Chooses as the runtime will.
    pub fn find(choice: Choice) -> Result<Self, SelectError> {
        if choice == Choice::Cpu {
            return Ok(Self::Cpu);
        }
        let survey = survey_nvidia()?;
        match (survey.boards.iter().map(|board| board.arch).min(), choice) {
            (Some(oldest), _) => Ok(Self::Gpu(oldest)),
            (None, Choice::Gpu) if survey.driver_version.is_some() => Err(SelectError::NoBoard),
            (None, Choice::Gpu) => Err(SelectError::NoDriver),
            (None, _) => Ok(Self::Cpu),
        }
    }

    pub fn arch(&self) -> anyhow::Result<Arch> {
        match self {
            Self::Gpu(arch) => Ok(*arch),
            Self::Cpu => Ok(chosen_cpu_board()?.unwrap_or(Arch::CPU_DEFAULT)),
        }
    }
}

/// The board that the user has told the CPU device to present.
pub fn chosen_cpu_board() -> anyhow::Result<Option<Arch>> {
    let name = std::env::var(CPU_BOARD_VARIABLE).ok().filter(|name| !name.is_empty());
    name.map(|name| name.parse().context(CPU_BOARD_VARIABLE)).transpose()
}
