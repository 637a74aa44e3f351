//! clang's command lines for CUDA. Each is for the device if there is a target, and otherwise for the host.

use std::path::Path;

use ptxkit_repair::flags::{CUDA_FRONT_END, MEANING};

use super::Planner;
use crate::device_target::DeviceTarget;
use crate::invocation::Invocation;
use crate::options::Source;
use crate::prelude::{PRELUDE, Prelude};
use crate::windows::WindowsAbi;

/// nvcc's host compiler never sees device code, and clang's host pass does. So under `-Xcompiler -Werror`, the warnings
/// that ordinary device code brings stay warnings.
const NO_ERRORS_ON_THE_HOST: [&str; 7] = [
    "-Wno-error=sign-compare",
    "-Wno-error=unknown-pragmas",
    "-Wno-error=unneeded-internal-declaration",
    "-Wno-error=unused-function",
    "-Wno-error=unused-lambda-capture",
    "-Wno-error=unused-parameter",
    "-Wno-error=unused-private-field",
];

const HIP_MACROS: [&str; 3] = ["-D__HIPCC__", "-D__HIP_PLATFORM_NVIDIA__", "-D__HIP_PLATFORM_NVCC__"];

impl Planner<'_> {
    pub(super) fn cuda_compiler(&self, source: &Source, target: Option<DeviceTarget>, product: &Path) -> Invocation {
        let mut command = self.cuda_defaults(target);
        if source.is_hip {
            // No header of the prelude's looks at these, so CUDA's precompiled one serves.
            command.push(HIP_MACROS).push(target.map(|_| "-D__HIP_DEVICE_COMPILE__"));
        }
        if self.options.relocatable {
            // File-local kernels and variables are told apart by this. clang 19 heeds one spelling in each pass.
            let id = format!("-cuid={}", self.compilation_id(source, product));
            command.push([&id, "-Xclang", &id]);
        }
        self.with_users_flags(command, source, self.flags_of_side(target))
    }

    /// The precompiled prelude for one pass, or `None` if the flags rule one out.
    pub(super) fn prelude(&self, source: &Source, target: Option<DeviceTarget>) -> Option<Prelude> {
        // From C++20 on, clang reads precompiled headers as a module, and takes a host function and a device function
        // of one signature for two definitions of the same.
        if self.standard_of(source).as_ref().is_some_and(|standard| standard.contains("++2")) {
            return None;
        }
        let flags = self.options.prelude_flags(self.flags_of_side(target))?;
        let mut command = self.cuda_defaults(target);
        command.push(self.standard_of(source)).push(&flags.settings);
        Some(Prelude::new(self.with_cuda_headers(command), flags, &source.path, self.environment))
    }

    fn flags_of_side(&self, target: Option<DeviceTarget>) -> &[String] {
        if target.is_some() { &self.options.device_flags } else { &self.options.host_flags }
    }

    fn cuda_defaults(&self, target: Option<DeviceTarget>) -> Invocation {
        let mut command = self.for_both_sides();
        match target {
            Some(target) => {
                command.push(["--cuda-device-only", "-fno-verbose-asm", &format!("--offload-arch={}", target.arch)]);
                // Left to itself, clang gives 64-bit device pointers to an x32 host.
                command.push(["-Xclang", "-triple", "-Xclang", target.triple]);
                // As with nvcc, kernels are optimised unless the user says otherwise.
                command.use_isa_of(target).push(["-O3", "-gline-directives-only"]).push(MEANING).push(CUDA_FRONT_END)
            }
            // nvcc's host compiler is GCC, with which a function that lacks its `return` returns unless it is optimised.
            None => command.push(["--cuda-host-only", "-fno-strict-return"]).push(NO_ERRORS_ON_THE_HOST),
        };
        command
    }

    fn for_both_sides(&self) -> Invocation {
        let sysroot = &self.environment.sysroot;
        let mut command = self.clang();
        // nvcc takes these, at most with a warning.
        command.push([
            "-Wno-c++11-narrowing",
            "-Wno-error=parentheses",
            "-Wno-register",
            "-Wno-reserved-user-defined-literal",
            "-Wno-cuda-compat",
        ]);
        // From version 15 on, libstdc++ checks preconditions in unoptimised code, by a function that only the host has.
        command.push(["-D_GLIBCXX_NO_ASSERTIONS"]);
        // For this host alone, clang would start from C++14.
        command.push((self.options.windows_abi() == Some(WindowsAbi::Msvc)).then_some("-std=gnu++17"));
        if let Some(toolkit) = &self.toolkit {
            command.push([&format!("--cuda-path={}", toolkit.root.display()), "-Wno-unknown-cuda-version"]);
            command.push(["--no-cuda-version-check", "-idirafter"]).push([sysroot.toolkit_fillers_dir()]);
            command.push(["-include"]).push([sysroot.include_dir().join("ptxkit/qualifiers.h")]);
        } else {
            // The dead-end path keeps clang from finding a toolkit. The version selects the current way to launch.
            command.push(["--cuda-path=/dev/null", "-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.5"]);
            command.push(["-include", PRELUDE]);
            // libcu++ declares variadic device functions, to pick overloads.
            command.push(["-Xclang", "-fcuda-allow-variadic-functions"]);
        }
        // clang 22 would give each pass a list of its own, and CUB has the list in the names of its kernels.
        let mut numbers = Vec::from_iter(self.targets.iter().map(|target| format!("{}0", target.arch.number())));
        numbers.dedup();
        command.push(["-U__CUDA_ARCH_LIST__", &format!("-D__CUDA_ARCH_LIST__={}", numbers.join(","))]);
        command.push(self.options.cuda_macros.iter().map(|name| format!("-D{name}")));
        if self.options.openmp {
            // The second makes an error of a target region, which could only run on the host.
            command.push(["-fopenmp", "-fopenmp-offload-mandatory"]);
        }
        // The headers heed this macro, but the kernels' stubs need a flag, which clang passes on only for HIP.
        if self.options.common_flags.iter().any(|flag| flag.contains("CUDA_API_PER_THREAD_DEFAULT_STREAM")) {
            command.push(["-Xclang", "-fgpu-default-stream=per-thread"]);
        }
        if self.options.relocatable {
            command.push(["-fgpu-rdc", "--no-offload-new-driver", "-D__CUDACC_RDC__"]);
        }
        command
    }
}
