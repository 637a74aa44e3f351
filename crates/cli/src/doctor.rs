//! `ptxkit doctor`: what ptxkit finds on this machine, and what mends each problem.

use std::fmt::Display;
use std::io::Write;
use std::process::Command;

use anyhow::{Result, ensure};
use ptxkit_cuapi::{Choice, Driver, SelectError, survey_nvidia};
use ptxkit_setup::{Survey, THRUST};
use ptxkit_target::CudaVersion;
use ptxkit_toolchain::{CacheFolder, Clang, Store, Thrust};

use crate::device::Device;
use crate::{cache, embedded};

#[derive(Default)]
struct Report {
    text: String,
    problems: usize,
}

pub fn main() -> Result<()> {
    let mut report = Report::default();
    report.fact("ptxkit", env!("CARGO_PKG_VERSION"));
    report.toolchain();
    report.gpus();
    report.cpu_device();
    report.choice();
    report.cache();
    std::io::stdout().write_all(report.text.as_bytes())?;
    ensure!(report.problems == 0, "{} of these need mending", report.problems);
    Ok(())
}

impl Report {
    fn fact(&mut self, subject: impl Display, fact: impl Display) {
        self.text += &format!("{:<26}{fact}\n", subject.to_string());
    }

    fn problem(&mut self, subject: impl Display, problem: impl Display, remedy: impl Display) {
        self.problems += 1;
        self.fact(subject, format_args!("PROBLEM: {problem}"));
        self.fact("", format_args!("mend with: {remedy}"));
    }

    fn toolchain(&mut self) {
        use ptxkit_setup::Error::Toolchain;
        use ptxkit_toolchain::Error::{BadClangVariable, NoHome};

        let survey = match Store::in_data_dir().map_err(Toolchain).and_then(|store| Survey::of(&store)) {
            Ok(survey) => survey,
            Err(error @ Toolchain(BadClangVariable(_))) => {
                return self.problem("compiler", error, "unset PTXKIT_CLANG");
            }
            Err(error @ Toolchain(NoHome(_))) => return self.problem("compiler", error, "export HOME=FOLDER"),
            Err(error) => return self.problem("compiler", error, "ptxkit setup --forget"),
        };
        survey.named_parts().for_each(|(name, path)| self.fact(name, path.display()));
        for gap in survey.gaps() {
            let problem = format!("missing; it would add {}", gap.adds);
            let remedy = format!("ptxkit setup (without apt or conda: {})", gap.remedy);
            match gap.is_optional {
                true => self.fact(gap.name, format_args!("{problem}, and comes with {remedy}")),
                false => self.problem(gap.name, problem, remedy),
            }
        }
        if survey.is_usable() {
            match trial() {
                Ok(version) => self.fact("compiler", format_args!("{version}, and it builds a program")),
                Err(error) => self.problem("compiler", error, "ptxkit setup --clang PLACE, naming a clang that works"),
            }
        }
        match Thrust::in_data_dir().ok().and_then(|thrust| thrust.include_dir()) {
            Some(folder) => self.fact(THRUST, folder.display()),
            None => self.fact(THRUST, "not fetched; few programs need them, and `ptxkit setup` adds them"),
        }
    }

    fn gpus(&mut self) {
        const SUBJECT: &str = "NVIDIA driver";
        let survey = match survey_nvidia() {
            Ok(survey) => survey,
            Err(error) => return self.problem(SUBJECT, error, "export PTXKIT_DEVICE=cpu, or see what nvidia-smi says"),
        };
        match survey.driver_version.map(CudaVersion) {
            Some(version) if survey.boards.is_empty() => self.fact(SUBJECT, format_args!("CUDA {version}, no board")),
            Some(version) => self.fact(SUBJECT, format_args!("CUDA {version}")),
            None => self.fact(SUBJECT, "none"),
        }
        for (index, board) in survey.boards.iter().enumerate() {
            self.fact(format_args!("GPU {index}"), format_args!("{}, {}", board.name, board.arch));
        }
    }

    fn cpu_device(&mut self) {
        let sysroot = match embedded::sysroot() {
            Ok(sysroot) => sysroot,
            Err(error) => return self.problem("runtime", format_args!("{error:#}"), "export XDG_DATA_HOME=FOLDER"),
        };
        self.fact("runtime", sysroot.root.display());
        let started = Driver::select(Choice::Cpu, Some(&sysroot.cpu_driver()));
        match started.and_then(|driver| driver.survey().map_err(SelectError::CpuFailed)) {
            Ok(survey) => {
                let cores = std::thread::available_parallelism().map_or(1, usize::from);
                for board in survey.boards {
                    self.fact("CPU device", format_args!("{}, {}, cores: {cores}", board.name, board.arch));
                }
            }
            Err(error @ SelectError::CpuDriverMissing(_)) => {
                self.problem("CPU device", error, "export XDG_DATA_HOME=FOLDER, on a disk that is not mounted noexec")
            }
            Err(error) => self.problem("CPU device", error, "unset the variable that is named above"),
        }
    }

    fn choice(&mut self) {
        const SUBJECT: &str = "kernels run on";
        match Choice::from_environment().and_then(Device::find) {
            Ok(Device::Gpu(_)) => self.fact(SUBJECT, "the GPU"),
            Ok(Device::Cpu) => self.fact(SUBJECT, "the CPU device"),
            Err(SelectError::GpuDriverBroken(_) | SelectError::GpuFailed(_)) => self.fact(SUBJECT, "nothing"),
            Err(error) => self.problem(SUBJECT, error, "unset PTXKIT_DEVICE"),
        }
    }

    fn cache(&mut self) {
        const REMEDY: &str = "export PTXKIT_CACHE=FOLDER, naming a new folder";
        match (CacheFolder::find(), cache::limit()) {
            (Err(error) | Ok(CacheFolder { refusal: Some(error), .. }), _) => self.problem("cache", error, REMEDY),
            (_, Err(error)) => self.problem("cache", error, "unset PTXKIT_CACHE_LIMIT"),
            (Ok(CacheFolder { path, .. }), Ok(limit)) => {
                self.fact("cache", format_args!("{}, {} of {limit}", path.display(), cache::size(&path)));
                if let Err(error) = tempfile::tempfile_in(&path).and_then(|mut file| file.write_all(&[1; 1 << 20])) {
                    self.problem("cache", format_args!("it takes no more: {error}"), "ptxkit cache clear");
                }
            }
        }
    }
}

/// Gives the first line of clang's version.
fn trial() -> Result<String> {
    let clang = Clang::find()?;
    ptxkit_setup::build_trial_program(&clang, tempfile::tempdir()?.path())?;
    let version = Command::output(clang.command().arg("--version"))?.stdout;
    Ok(String::from_utf8_lossy(&version).lines().next().unwrap_or_default().to_owned())
}
