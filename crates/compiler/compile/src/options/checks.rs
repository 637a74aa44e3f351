//! The command lines that make no sense, and those that ask for what ptxkit lacks.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ptxkit_target::{DEVICE_TRIPLE, device_triple};

use super::{Goal, Language, Mode, Options, Side, language_of, unsupported};
use crate::Error;

const STATIC: [&str; 2] = ["-static", "-static-pie"];
/// How flags start that clang takes for the device, and then does nothing about.
const INSTRUMENTING: [&str; 4] = ["-fsanitize=", "--coverage", "-fprofile-arcs", "-fprofile-instr-generate"];

impl Options {
    /// Checks that the inputs exist, and that the output would not destroy one.
    pub(crate) fn check_files(&self) -> Result<(), Error> {
        let output = self.output.as_ref().and_then(|path| path.metadata().ok());
        for path in self.files() {
            let unreadable = |cause| Error::Input { path: path.to_owned(), cause };
            let input = path.metadata().map_err(unreadable)?;
            if input.is_dir() {
                return Err(unreadable(io::ErrorKind::IsADirectory.into()));
            }
            if output.as_ref().is_some_and(|output| (output.dev(), output.ino()) == (input.dev(), input.ino())) {
                return Err(Error::Usage(format!("the output would overwrite the input {}", path.display())));
            }
        }
        Ok(())
    }

    pub(super) fn contradiction(&self) -> Option<String> {
        let source_count = self.sources().count();
        let is_per_source = self.goal <= Goal::Object;
        let wants_device_side = self.side == Some(Side::Device) && !self.openmp && !self.whole_program;
        let is_for_cuda = wants_device_side || self.goal == Goal::Fatbin;
        let message = if self.mode == Mode::Run
            && (self.question.is_some() || self.runs_program || !self.program_arguments.is_empty())
        {
            "-run, --version and the other questions are for `ptxkit cc`, and a program's own arguments follow `--`"
        } else if self.files().next().is_none() {
            "no input files"
        } else if self.mode == Mode::Run
            && (self.goal != Goal::Program
                || self.output.is_some()
                || self.output_dir.is_some()
                || self.keeps_temporaries)
        {
            "`run` keeps what it builds in its cache; -o, -odir, -c, -S, -E, -ptx and --save-temps are for `ptxkit cc`"
        } else if self.runs_program && (self.goal != Goal::Program || self.whole_program) {
            "-run starts a program of the host's, which this command does not link"
        } else if self.archiver.is_some() && self.goal == Goal::DeviceLink {
            "-lib and -dlink cannot be one step; give the object of -dlink to -lib"
        } else if self.goal == Goal::Library && self.files().any(|file| !self.can_be_archived(file)) {
            "-lib takes sources and objects, and no libraries or PTX"
        } else if is_per_source && source_count != self.files().count() {
            "objects and libraries cannot be inputs with -c, -S, -E or -ptx, which do not link"
        } else if is_per_source && source_count > 1 && self.output.is_some() {
            "-o names one file, but -c, -S, -E and -ptx write one for each source"
        } else if source_count > 1 && self.dependencies.file.is_some() {
            "-MF names one file, but there is one for each source"
        } else if is_for_cuda && self.sources().any(|source| source.language != Language::Cuda) {
            "-ptx, -fatbin and --cuda-device-only write the device code of CUDA sources, and take no others"
        } else if self.whole_program && (self.openmp || self.has_cuda_source()) {
            "--target=nvptx64-nvidia-cuda builds a whole program for the device; leave it out for CUDA and OpenMP"
        } else if self.whole_program && (self.host_triple.is_some() || self.host_compiler.is_some()) {
            "a whole program has no host code, so -m32, -ccbin and a host's --target do not apply"
        } else if self.whole_program && (self.goal == Goal::DeviceLink || self.side == Some(Side::Host)) {
            "a whole program has no host code, so -dlink and --cuda-host-only do not apply"
        } else if self.widens_a_narrow_host() {
            "-m64 contradicts the 32-bit host that -m32, -mx32 or --target names"
        } else if self.goal == Goal::DeviceLink && source_count > 0 {
            "-dlink takes objects and archives; compile the sources with -dc first"
        } else {
            let output = self.output.as_ref().filter(|path| language_of(path).is_some());
            // Preprocessed text is a source.
            let output = output.filter(|_| self.goal != Goal::Preprocessed)?.display();
            return Some(format!("the output {output} is named like a source file; is the name after -o missing?"));
        };
        Some(message.to_owned())
    }

    fn can_be_archived(&self, file: &Path) -> bool {
        let is_object = file.extension().is_some_and(|extension| extension == "o" || extension == "obj");
        is_object || self.sources().any(|source| source.path == file)
    }

    /// clang would heed the flag for the host alone, and the two sides would lay out data differently.
    fn widens_a_narrow_host(&self) -> bool {
        let is_narrow = |host: &String| device_triple(host).is_ok_and(|device| device != DEVICE_TRIPLE);
        let mut flags = self.common_flags.iter().chain(&self.host_flags);
        self.host_triple.as_ref().is_some_and(is_narrow) && flags.any(|flag| flag == "-m64")
    }

    pub(super) fn refuse_unsupported(&self) -> Result<(), Error> {
        if self.side.is_some() && self.goal > Goal::Assembly {
            let cause = "--cuda-device-only and --cuda-host-only need -S or -E";
            return Err(unsupported("an object or program with one side of a CUDA source", cause));
        }
        if self.whole_program && self.has_any(&["-shared"]) {
            return Err(unsupported("a shared library for whole programs", "-shared"));
        }
        let instruments = |flag: &&String| INSTRUMENTING.iter().any(|start| flag.starts_with(start));
        if let Some(flag) =
            self.common_flags.iter().chain(&self.host_flags).find(instruments).filter(|_| self.whole_program)
        {
            return Err(unsupported("instrumenting a whole program", flag));
        }
        let static_flag = self.common_flags.iter().chain(&self.host_flags).find(|flag| STATIC.contains(&flag.as_str()));
        if let Some(flag) = static_flag.filter(|_| !self.whole_program) {
            return Err(unsupported("static linking of the CUDA and OpenMP runtimes", flag));
        }
        if self.whole_program && self.goal == Goal::Library {
            return Err(unsupported("archiving a whole program's objects in place of `ar`", "-lib"));
        }
        let Some(host) = &self.host_triple else { return Ok(()) };
        let is_linux = host.contains("linux") || !host.contains('-');
        let is_this_machine =
            host.starts_with(std::env::consts::ARCH) && is_linux && device_triple(host)? == DEVICE_TRIPLE;
        if self.windows_abi().is_some() && self.goal == Goal::Program {
            return Err(Error::Usage(format!(
                "ptxkit's CUDA runtime is for Linux only, so it cannot link a program for {host}; compile with -c, and \
                 link the objects with a CUDA runtime for Windows"
            )));
        }
        if self.windows_abi().is_some() && self.openmp {
            return Err(unsupported("OpenMP for a Windows host", host));
        }
        if self.host_compiler.is_some() && !is_this_machine {
            return Err(unsupported("cross-compiling with -ccbin", host));
        }
        if self.goal == Goal::Program && self.toolkit.is_none() && !is_this_machine {
            return Err(unsupported("linking ptxkit's runtime for another kind of host", host));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::options::{Mode, tests::parse};

    #[test]
    fn refusals_name_their_cause() {
        for (line, mode, expected) in [
            ("-fopenmp=libgomp a.c", Mode::Run, "(-fopenmp=libgomp)"),
            ("-fopenmp -fopenmp-targets=amdgcn-amd-amdhsa a.c", Mode::Compile, "(amdgcn-amd-amdhsa)"),
            ("-fopenmp-targets=nvptx64 a.c", Mode::Compile, "needs -fopenmp"),
            ("--no-such-flag 3 k.cu", Mode::Compile, "`--no-such-flag` is not a known flag that takes a value"),
            ("-x cu --no-such-flag out.o k.cu", Mode::Compile, "`--no-such-flag` is not a known flag"),
            ("-lib k.cu libz.a", Mode::Compile, "-lib takes sources and objects"),
            ("-lib -dlink k.o", Mode::Compile, "cannot be one step"),
            ("-run -c k.cu", Mode::Compile, "does not link"),
            ("-V k.cu", Mode::Run, "are for `ptxkit cc`"),
            ("-Xcompiler -I k.cu", Mode::Compile, "`-I` needs a value"),
            ("-static k.cu", Mode::Compile, "(-static)"),
            ("--offload-new-driver k.cu", Mode::Compile, "clang's own packaging"),
            ("-rdc=yes k.cu", Mode::Compile, "`-rdc` is true or false, not `yes`"),
            ("-dlink k.cu", Mode::Compile, "with -dc first"),
            ("-Xptxas -v,-maxntid=32 k.cu", Mode::Compile, "`-Xptxas=-maxntid=32` is for a tool"),
            ("--default-stream own k.cu", Mode::Compile, "legacy or per-thread, not `own`"),
            ("--machine 32 k.cu", Mode::Compile, "(--machine=32)"),
            ("-cudart lazy k.cu", Mode::Compile, "`-cudart` takes none, shared or static, not `lazy`"),
            ("-m32 k.cu", Mode::Compile, "another kind of host"),
            ("--target=x86_64-apple-darwin k.cu", Mode::Compile, "another kind of host"),
            ("--target=x86_64-pc-windows-msvc k.cu", Mode::Run, "runtime is for Linux only"),
            ("--target=x86_64-w64-mingw32 k.obj", Mode::Compile, "runtime is for Linux only"),
            ("--target=x86_64-w64-mingw32 -c -fopenmp a.c", Mode::Compile, "OpenMP for a Windows host"),
            ("--offload-arch=sm_80,gfx90a:xnack+ k.hip", Mode::Compile, "`gfx90a:xnack+` is for AMD's GPUs"),
            ("-mcpu=gfx1100 k.hip", Mode::Compile, "`gfx1100` is for AMD's GPUs"),
            ("--target=amdgcn-amd-amdhsa k.hip", Mode::Compile, "`amdgcn-amd-amdhsa` is for AMD's GPUs"),
            ("-c -Xcompiler -m32 k.cu", Mode::Compile, "without -Xcompiler"),
            ("-c -m32 -m64 k.cu", Mode::Compile, "-m64 contradicts"),
            ("-c -m32 --target=aarch64-linux-gnu k.cu", Mode::Compile, "two hosts"),
            ("-arch= k.cu", Mode::Compile, "is empty"),
            ("-gencode arch=compute_80,code=sm_70 k.cu", Mode::Compile, "code for sm_70 cannot be made"),
            ("--target=nvptx64-nvidia-cuda -fopenmp a.c", Mode::Compile, "leave it out for CUDA and OpenMP"),
            ("--target=nvptx64 -shared a.c", Mode::Compile, "(-shared)"),
            ("-fsanitize=undefined a.c", Mode::Run, "(-fsanitize=undefined)"),
            ("--target=nvptx64 --coverage a.c", Mode::Compile, "(--coverage)"),
            ("--target=nvptx-nvidia-cuda a.c", Mode::Compile, "(nvptx-nvidia-cuda)"),
            ("-m32 a.c", Mode::Run, "has no host code"),
            ("-gencode sm_70 k.cu", Mode::Compile, "should look like arch="),
            ("-arch=sm_81 k.cu", Mode::Compile, "`sm_81` is not a known GPU architecture"),
            ("k.cu -o", Mode::Compile, "`-o` needs a value"),
            ("-O2", Mode::Compile, "no input files"),
            ("k.cu -Wall 100", Mode::Run, "arguments follow `--`"),
            ("-c k.cu", Mode::Run, "are for `ptxkit cc`"),
            ("-c a.cu b.cu -o a.o", Mode::Compile, "one for each source"),
            ("-ptx a.cpp", Mode::Compile, "CUDA sources"),
            ("-o main.cu other.cu", Mode::Compile, "main.cu is named like a source file"),
        ] {
            let message = parse(line, mode).unwrap_err().to_string();
            assert!(message.contains(expected), "{line}: {message}");
        }
    }
}
