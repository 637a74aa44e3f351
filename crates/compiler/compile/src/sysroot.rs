use std::path::PathBuf;

/// ptxkit's own headers and libraries, unpacked on disk.
#[derive(Clone, Debug)]
pub struct Sysroot {
    /// The folder for this build of ptxkit. Its name changes with its contents.
    pub root: PathBuf,
    /// A folder that always holds some build's runtime libraries, so that programs outlive `root`.
    pub lasting_library_dir: PathBuf,
}

impl Sysroot {
    pub const CUDART: &str = "libcudart.so.12";
    pub const OMPTARGET: &str = "libomptarget.so.19.1";

    pub fn library_dir(&self) -> PathBuf {
        self.root.join("lib")
    }

    /// Kept off every program's library path, where our `libcuda.so.1` would hide NVIDIA's.
    pub fn cpu_driver_dir(&self) -> PathBuf {
        self.library_dir().join("cpu")
    }

    pub fn cpu_driver(&self) -> PathBuf {
        self.cpu_driver_dir().join("libcuda.so.1")
    }

    pub(crate) fn include_dir(&self) -> PathBuf {
        self.root.join("include")
    }

    /// Empty headers in place of those that clang includes and a toolkit may lack.
    pub(crate) fn toolkit_fillers_dir(&self) -> PathBuf {
        self.root.join("toolkit")
    }

    pub(crate) fn c_library_dir(&self) -> PathBuf {
        self.root.join("libc")
    }

    pub(crate) fn openmp_dir(&self) -> PathBuf {
        self.root.join("openmp")
    }

    pub(crate) fn math_dir(&self) -> PathBuf {
        self.root.join("math")
    }
}
