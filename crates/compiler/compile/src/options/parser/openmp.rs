//! clang's flags for OpenMP offload.

use super::Parser;
use crate::Error;
use crate::device_target::is_device_triple;
use crate::options::flags::find;
use crate::options::table::{FLAGS, OWN_PACKAGING};
use crate::options::{Input, unsupported};

/// ptxkit links libomp and its own libomptarget. The user's `-L` could lead to LLVM's libomptarget, which cannot load
/// PTX, and with libgomp every thread would be number 0.
const RUNTIME_LIBRARIES: [&str; 5] = ["-lomp", "-liomp5", GCCS_RUNTIME, "-lomptarget", "-lomptarget.devicertl"];
const GCCS_RUNTIME: &str = "-lgomp";

/// How the flags start that name architectures.
const NAMING_BOARDS: [&str; 5] = ["-march=sm_", "-march-map", "-arch", "--offload-arch", "--cuda-gpu-arch"];

impl Parser {
    pub(in crate::options) fn check_offload_targets(&mut self, list: &str) -> Result<(), Error> {
        self.for_openmp.push(format!("{}={list}", self.name));
        list.split(',').try_for_each(check_device)
    }

    /// `-Xopenmp-target`, which may name the device after `=`.
    pub(in crate::options) fn take_offload_flag(&mut self, flag: &str) -> Result<(), Error> {
        flag.split_once('=').map_or(Ok(()), |(_, triple)| check_device(triple))?;
        self.for_openmp.push(flag.to_owned());
        let device_flag = self.next_value(flag)?;
        match find(FLAGS, &device_flag).filter(|_| NAMING_BOARDS.iter().any(|start| device_flag.starts_with(start))) {
            Some(found) => self.take(found, &device_flag)?,
            None => self.options.device_flags.push(device_flag),
        }
        Ok(())
    }

    /// `flag` asks for the way in which OpenMP device code is packed and linked anyway.
    pub(in crate::options) fn note_packaging(&mut self, flag: &str) -> Result<(), Error> {
        self.packaging.push(flag.to_owned());
        Ok(())
    }

    pub(super) fn finish_openmp(&mut self) -> Result<(), Error> {
        let options = &mut self.options;
        // That is how a Make file for nvcc links what it compiled with -Xcompiler -fopenmp.
        let only_links = !options.whole_program && options.sources().next().is_none();
        options.openmp |= only_links && options.inputs.contains(&Input::LinkerFlag(GCCS_RUNTIME.into()));
        if options.openmp {
            let is_runtime = |flag: &String| RUNTIME_LIBRARIES.contains(&flag.as_str());
            options.inputs.retain(|input| !matches!(input, Input::LinkerFlag(flag) if is_runtime(flag)));
        }
        if let Some(flag) = self.packaging.first().filter(|_| !options.openmp || options.has_cuda_source()) {
            return Err(unsupported(OWN_PACKAGING, flag));
        }
        match self.for_openmp.first().filter(|_| !options.openmp) {
            Some(flag) => Err(Error::Usage(format!("`{flag}` needs -fopenmp"))),
            None => Ok(()),
        }
    }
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
            "--offload-arch=sm_61 -foffload-lto=full -fopenmp=libomp -lomp -lgomp -lomptarget",
            "-Xcompiler -fopenmp -Xopenmp-target --offload-arch=sm_61",
        ] {
            assert_eq!(described(line), described("-fopenmp -arch=sm_61"), "{line}");
        }
    }
}
