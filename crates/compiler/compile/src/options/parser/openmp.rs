//! clang's flags for OpenMP offload.

use super::Parser;
use crate::Error;
use crate::device_target::is_device_triple;
use crate::options::flags::OWN_PACKAGING;
use crate::options::{Input, unsupported};

/// ptxkit links these itself. The user's `-L` could lead to LLVM's libomptarget, which cannot load PTX.
const RUNTIME_LIBRARIES: [&str; 4] = ["-lomp", "-liomp5", "-lomptarget", "-lomptarget.devicertl"];

/// How OpenMP device code is packed and linked anyway.
const PACKAGING: [&str; 3] = ["--offload-new-driver", "--offload-link", "-foffload-lto"];

impl<'a> Parser<'a> {
    pub(super) fn take_openmp_flag(&mut self, flag: &'a str) -> Result<bool, Error> {
        if let Some(list) = flag.strip_prefix("-fopenmp-targets=") {
            list.split(',').try_for_each(check_device)?;
        } else if let Some(suffix) = flag.strip_prefix("-Xopenmp-target") {
            suffix.strip_prefix('=').map_or(Ok(()), check_device)?;
            let device_flag = self.next_value(flag)?;
            if !self.take_target(device_flag)? {
                self.options.device_flags.push(device_flag.into());
            }
        } else if !is_packaging(flag) {
            return self.take_openmp_switch(flag);
        }
        self.for_openmp.push(flag);
        Ok(true)
    }

    pub(super) fn take_openmp_switch(&mut self, flag: &str) -> Result<bool, Error> {
        match flag {
            "-fopenmp" | "-fopenmp=libomp" | "-fopenmp=libiomp5" => self.options.openmp = true,
            "-fno-openmp" => self.options.openmp = false,
            // With libgomp, clang ignores every directive.
            _ if flag.starts_with("-fopenmp=") => return Err(unsupported("a host runtime other than libomp", flag)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn finish_openmp(&mut self) -> Result<(), Error> {
        if self.options.openmp {
            let is_runtime = |flag: &String| RUNTIME_LIBRARIES.contains(&flag.as_str());
            self.options.inputs.retain(|input| !matches!(input, Input::LinkerFlag(flag) if is_runtime(flag)));
        }
        match self
            .for_openmp
            .iter()
            .find(|flag| !self.options.openmp || is_packaging(flag) && self.options.has_cuda_source())
        {
            Some(flag) if is_packaging(flag) => Err(unsupported(OWN_PACKAGING, flag)),
            Some(flag) => Err(Error::Usage(format!("`{flag}` needs -fopenmp"))),
            None => Ok(()),
        }
    }
}

fn is_packaging(flag: &str) -> bool {
    PACKAGING.contains(&flag.split('=').next().unwrap_or(flag))
}

fn check_device(triple: &str) -> Result<(), Error> {
    match is_device_triple(triple) {
        true => Ok(()),
        false => Err(unsupported("offloading to anything but nvptx64", triple)),
    }
}

#[cfg(test)]
mod tests {
    use crate::options::{Mode, tests::parse};

    #[test]
    fn the_usual_command_lines_all_mean_the_same() {
        let described = |line: &str| format!("{:?}", parse(&format!("{line} a.c"), Mode::Compile).unwrap());
        for line in [
            "-fopenmp=libiomp5 -fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_61",
            "-fopenmp -fopenmp-targets=nvptx64-nvidia-cuda -Xopenmp-target=nvptx64-nvidia-cuda -march=sm_61",
            "--offload-arch=sm_61 -foffload-lto=full -fopenmp=libomp -lomp -lomptarget",
            "-Xcompiler -fopenmp -Xopenmp-target --offload-arch=sm_61",
        ] {
            assert_eq!(described(line), described("-fopenmp -arch=sm_61"), "{line}");
        }
    }
}
