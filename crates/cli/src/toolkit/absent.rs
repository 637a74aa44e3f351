//! The toolkit's libraries that ptxkit lacks. Each is a linker script, so that a build system finds it and a program
//! that only names it links. A program that calls it fails to link, with a message.

struct Library {
    title: &'static str,
    /// The names for `-l`, with spaces between them. Each has a static form too.
    names: &'static str,
    /// The functions of which a program that uses the library calls at least one.
    entries: &'static str,
}

const fn library(title: &'static str, names: &'static str, entries: &'static str) -> Library {
    Library { title, names, entries }
}

const NPP: &str = "nppc nppial nppicc nppicom nppidei nppif nppig nppim nppist nppisu nppitc npps";

const CUFFT: Library = library("cuFFT", "cufft", "cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany");

const LIBRARIES: &[Library] = &[
    library("cuBLAS", "cublas", "cublasCreate cublasCreate_v2 cublasInit cublasXtCreate"),
    library("cuBLASLt", "cublasLt", "cublasLtCreate"),
    library("cuDLA", "cudla", "cudlaCreateDevice"),
    CUFFT,
    library("cuFFTW", "cufftw", "fftw_execute fftwf_execute"),
    library("cuFile", "cufile cufile_rdma cuFile cuFile_rdma", "cuFileDriverOpen cuFileHandleRegister"),
    library(
        "CUPTI",
        "cupti nvperf_host nvperf_target pcsamplingutil",
        "cuptiSubscribe cuptiActivityEnable NVPW_InitializeHost",
    ),
    library("cuRAND", "curand", "curandCreateGenerator curandCreateGeneratorHost curandGetDirectionVectors32"),
    library(
        "cuSOLVER",
        "cusolver cusolver_lapack cusolver_metis",
        "cusolverDnCreate cusolverSpCreate cusolverRfCreate",
    ),
    library("cuSPARSE", "cusparse", "cusparseCreate"),
    library("NPP", NPP, "nppGetLibVersion nppGetStreamContext nppiFree nppsFree"),
    library("nvFatbin", "nvfatbin", "nvFatbinCreate"),
    library("nvGRAPH", "nvgraph", "nvgraphCreate"),
    library("nvJitLink", "nvJitLink", "nvJitLinkCreate"),
    library("nvJPEG", "nvjpeg", "nvjpegCreate nvjpegCreateEx nvjpegCreateSimple"),
    library("NVRTC", "nvrtc nvrtc-builtins", "nvrtcCreateProgram"),
    library("library form of NVTX 3", "nvtx3interop", ""),
    library("PTX compiler library", "nvptxcompiler", "nvPTXCompilerCreate"),
];

const NVML: Library = library("NVML", "nvidia-ml", "nvmlInit nvmlInit_v2 nvmlInitWithFlags");

/// CMake has a target for this program.
pub const BIN2C: &str = "#!/bin/sh\necho 'ptxkit has no bin2c; `xxd -i` does the same job' >&2\nexit 1\n";

/// Each file's place in a folder of libraries, and its text.
pub fn libraries() -> impl Iterator<Item = (String, String)> {
    let files = |library: &'static Library| {
        let names = library.names.split(' ').flat_map(|name| [format!("lib{name}.so"), format!("lib{name}_static.a")]);
        names.map(|name| (name, library.script()))
    };
    let irregular =
        [("libcufft_static_nocallback.a", &CUFFT), ("stubs/libnvidia-ml.so", &NVML), ("stubs/libnvidia-ml.a", &NVML)];
    LIBRARIES.iter().flat_map(files).chain(irregular.map(|(name, library)| (name.to_owned(), library.script())))
}

/// Those whose place is elsewhere in the toolkit.
pub fn elsewhere() -> impl Iterator<Item = (&'static str, String)> {
    let files = [
        ("nvvm/lib64/libnvvm.so", library("libNVVM", "nvvm", "nvvmCreateProgram")),
        (
            "compute-sanitizer/libsanitizer-public.so",
            library("Compute Sanitizer", "sanitizer-public", "sanitizerSubscribe"),
        ),
        // CMake looks here last, and no linker does, so the system's own OpenCL comes first.
        ("lib64/lib/stubs/libOpenCL.so", library("OpenCL", "OpenCL", "clGetPlatformIDs")),
    ];
    files.into_iter().map(|(place, library)| (place, library.script()))
}

impl Library {
    /// A linker works out what `PROVIDE` defines only if the program refers to it.
    fn script(&self) -> String {
        let message = format!("ptxkit has no {}, which this program calls", self.title);
        let lines =
            self.entries.split_whitespace().map(|entry| format!("PROVIDE({entry} = ASSERT(0, \"{message}\"));\n"));
        format!("/* ptxkit has no {}. */\n{}", self.title, lines.collect::<String>())
    }
}
