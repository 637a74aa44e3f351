//! Turns LLVM IR into a loaded shared object, by way of clang and a cache on disk.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, slice};

use ptxkit_toolchain::{Clang, DetachedBuild, DetachedError};

use crate::emit::ENTRY_NAME;
use crate::run::Entry;

pub struct Library {
    pub entry: Entry,
    _library: libloading::Library,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Toolchain(#[from] ptxkit_toolchain::Error),
    #[error("cannot run clang or write to the cache: {0}")]
    Io(#[from] io::Error),
    #[error("clang failed: {0}")]
    Clang(String),
    #[error("cannot load the compiled kernel: {0}")]
    Load(#[from] libloading::Error),
}

fn host_flags() -> &'static [&'static str] {
    #[cfg(target_arch = "x86_64")]
    {
        const FLAGS: [&str; 3] = [
            "-march=native",
            // LLVM 19 swaps the operands of a masked comparison of halves, and leaves its condition as it was.
            "-mno-avx512fp16",
            // Intel's Skylake family decodes a jump slowly if it crosses such a boundary, and checks are many jumps.
            "-mbranches-within-32B-boundaries",
        ];
        // Later processors have these instructions.
        if is_x86_feature_detected!("sha") { &FLAGS[..2] } else { &FLAGS }
    }
    // clang would have atomics call a library that generated code is not linked with.
    #[cfg(not(target_arch = "x86_64"))]
    &["-mcpu=native", "-mno-outline-atomics"]
}

/// The code is vector code already, and the front end has unrolled what gains by it.
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-x", "ir", "-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops", "-w", "-fPIC", "-shared",
    "-nostdlib", "-fuse-ld=lld",
];

/// Part of the cache's key, so that versions of ptxkit whose entries differ in form do not take each other's for damaged.
const ENTRY_FORMAT: &str = "a shared object, and then its cksum";

/// The limit on clang's CPU time: many times what a compile takes. LLVM can loop for ever on unusual vector code.
fn cpu_seconds_for(text: &str) -> usize {
    20 + text.len() / 25_000
}

/// The shared object that was made of `text`, if the cache has it.
pub fn cached(text: &str) -> Option<PathBuf> {
    let path = cache_path(text).ok().filter(|path| path.exists())?;
    // Loading a damaged library would crash the program.
    if !DetachedBuild::is_intact(&path) {
        log::warn!("ignoring {}: the compiled kernel is damaged", path.display());
        return None;
    }
    Some(path)
}

/// Compiles `text` into the cache, where it arrives even if the program exits first.
pub fn build(text: &str) -> Result<PathBuf, BuildError> {
    let (mut clang, path) = (Clang::find()?.command(), cache_path(text)?);
    clang.args(host_flags()).args(FLAGS).arg("-");
    let build =
        DetachedBuild { name: "clang", command: &clang, input: text.as_bytes(), cpu_seconds: cpu_seconds_for(text) };
    build.make(&path).map_err(|error| match error {
        DetachedError::Io(cause) => BuildError::Io(cause),
        DetachedError::Failed(messages) => BuildError::Clang(messages),
    })?;
    Ok(path)
}

impl Library {
    /// `path` is from [`cached`] or [`build`].
    pub fn open(path: &Path) -> Result<Self, BuildError> {
        // SAFETY: the file is our own output, in a folder private to the user, and has no initialisers.
        let library = unsafe { libloading::Library::new(path) }?;
        // SAFETY: `emit` defines the symbol with this type, and `Self` keeps the library loaded.
        let entry = *unsafe { library.get::<Entry>(ENTRY_NAME.as_bytes()) }?;
        Ok(Self { entry, _library: library })
    }
}

/// The text says all that matters about the kernel and about ptxkit's version, and any clang gives it one meaning.
fn cache_path(text: &str) -> Result<PathBuf, ptxkit_toolchain::Error> {
    let mut hasher = blake3::Hasher::new_derive_key(ENTRY_FORMAT);
    for part in [host_flags(), FLAGS, slice::from_ref(&CPU_IDENTITY.as_str()), &[text]].concat() {
        hasher.update(part.as_bytes()).update(b"\0");
    }
    Ok(ptxkit_toolchain::cache_dir()?.join("kernels").join(format!("{}.so", &hasher.finalize().to_hex()[..32])))
}

/// Keeps unlike machines that share a cache from running each other's code.
static CPU_IDENTITY: LazyLock<String> = LazyLock::new(|| {
    let Ok(file) = fs::File::open("/proc/cpuinfo") else {
        return format!("unknown to process {} at {:?}", std::process::id(), std::time::SystemTime::now());
    };
    let first_processor = BufReader::new(file).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    first_processor
        .filter(|line| ["model", "flags", "Features", "CPU part"].iter().any(|key| line.starts_with(key)))
        .collect()
});
