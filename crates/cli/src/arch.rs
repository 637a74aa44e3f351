//! `ptxkit arch`.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use clap::Args;
use ptxkit_compile::Capabilities;
use ptxkit_cuapi::{Choice, Driver, Survey, survey_nvidia};
use ptxkit_target::{Arch, CudaVersion, IsaVersion, device_triple};
use serde_json::json;

use crate::device::{self, Device};
use crate::embedded;

#[derive(Args)]
#[command(
    override_usage = "ptxkit arch [--min] [--json] [--device D]
       ptxkit arch --map SM|native --for TOOL
       ptxkit arch --triple HOST_TRIPLE",
    after_help = "With no driver or no board, the exit status is 1.

Examples:
  ptxkit arch --min
  ptxkit arch --map native --for gcc
  ptxkit arch --triple aarch64-linux-gnu"
)]
pub struct Arguments {
    /// Only the oldest board, whose code runs on them all
    #[arg(long)]
    min: bool,
    /// With the boards' names and the driver's version
    #[arg(long)]
    json: bool,
    /// Whose boards: gpu, cpu, or auto for the GPU if there is one [default: PTXKIT_DEVICE, else gpu]
    #[arg(long, value_name = "D")]
    device: Option<String>,
    /// The best architecture that TOOL has for a board: sm_XY, or native
    #[arg(long, value_name = "SM", requires = "tool", conflicts_with_all = ["min", "json"])]
    map: Option<String>,
    /// A clang, gcc or ptxas, by name or path
    #[arg(long = "for", value_name = "TOOL", requires = "map")]
    tool: Option<String>,
    /// The device triple that goes with a host's
    #[arg(long, value_name = "HOST_TRIPLE", exclusive = true)]
    triple: Option<String>,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let answer = if let Some(host) = &arguments.triple {
        device_triple(host)?.to_owned()
    } else if let (Some(board), Some(tool)) = (&arguments.map, &arguments.tool) {
        let board = match board.as_str() {
            "native" => Device::find(device::choice(arguments.device.as_deref())?)?.arch()?,
            name => Arch::parse_board(name)?,
        };
        Capabilities::of_tool(tool)?.best_for(board)?.to_string()
    } else {
        boards(&arguments)?
    };
    Ok(writeln!(std::io::stdout(), "{answer}")?)
}

fn boards(arguments: &Arguments) -> Result<String> {
    // Unasked, the CPU device would pass for a GPU in a build script.
    let is_unasked = arguments.device.is_none() && std::env::var_os("PTXKIT_DEVICE").is_none_or(|name| name.is_empty());
    let (device, survey) = survey(if is_unasked { Choice::Gpu } else { device::choice(arguments.device.as_deref())? })?;
    let driver = survey.driver_version.map(CudaVersion).context("no NVIDIA driver (libcuda.so.1) is installed")?;
    let hidden = std::env::var("CUDA_VISIBLE_DEVICES").map(|list| format!(" (CUDA_VISIBLE_DEVICES is `{list}`)"));
    ensure!(!survey.boards.is_empty(), "NVIDIA's driver finds no board{}", hidden.unwrap_or_default());

    let mut boards: Vec<_> = survey.boards.iter().enumerate().collect();
    if arguments.min {
        boards = Vec::from_iter(boards.into_iter().min_by_key(|(_, board)| board.arch));
    }
    if !arguments.json {
        return Ok(boards.iter().map(|(_, board)| board.arch.to_string()).collect::<Vec<_>>().join("\n"));
    }
    let boards = boards
        .iter()
        .map(|(index, board)| json!({ "index": index, "name": board.name, "arch": board.arch.to_string() }));
    let description = json!({
        "device": device,
        "driver_version": driver.to_string(),
        "ptx_version": IsaVersion::loaded_by(driver).to_string(),
        "boards": boards.collect::<Vec<_>>(),
    });
    Ok(format!("{description:#}"))
}

/// With the name of the device that answered.
fn survey(choice: Choice) -> Result<(&'static str, Survey)> {
    if choice != Choice::Cpu {
        let survey = survey_nvidia()?;
        if choice == Choice::Gpu || !survey.boards.is_empty() {
            return Ok(("gpu", survey));
        }
    }
    let cpu_driver = embedded::sysroot()?.cpu_driver();
    Ok(("cpu", Driver::select(Choice::Cpu, Some(&cpu_driver))?.survey()?))
}
