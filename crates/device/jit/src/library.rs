//! Turns LLVM IR into a loaded shared object, by way of clang and a cache on disk.

use std::ffi::{CStr, c_char};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use ptxkit_toolchain::{Clang, Component, DetachedBuild, DetachedError, piped};

use crate::emit::{ENTRY_SYMBOL, MANIFEST_SYMBOL};
use crate::manifest::{Header, Step};
use crate::runtime::Entry;

pub struct Library {
    pub entry: Entry,
    pub header: Header,
    /// The line of each step, and what has been made of it.
    steps: Vec<(Box<str>, OnceLock<Step>)>,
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
        const FLAGS: [&str; 7] = [
            "-march=native",
            // The plan only asks for gathers where they are fast. LLVM would take them apart on all of AMD's cores.
            "-Xclang",
            "-target-feature",
            "-Xclang",
            "+fast-gather",
            // LLVM 19 swaps the operands of a masked comparison of halves, and leaves its condition as it was.
            "-mno-avx512fp16",
            // Intel's Skylake family decodes a jump slowly if it crosses such a boundary, and checks are many jumps.
            "-mbranches-within-32B-boundaries",
        ];
        // Later processors have these instructions.
        if is_x86_feature_detected!("sha") { &FLAGS[..6] } else { &FLAGS }
    }
    // clang would have atomics call a library that generated code is not linked with.
    #[cfg(not(target_arch = "x86_64"))]
    &["-mcpu=native", "-mno-outline-atomics"]
}

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-x", "ir", "-w", "-fPIC", "-c", "-o", "-",
    // That pass finds nothing to gain in our code, and LLVM 22's crashes on some of it.
    "-mllvm", "-disable-vector-combine",
    // The schedulers take quadratic time on long blocks, and the host reorders instructions anyway.
    "-mllvm", "-disable-post-ra", "-mllvm", "-dag-maps-huge-region=32",
];
const LINKER_FLAGS: &[&str] = &["-shared", "--eh-frame-hdr", "--threads=1", "/dev/stdin"];

/// How much clang is to do.
#[derive(Clone, Copy)]
pub enum Effort {
    Quick,
    Optimised,
    /// For a kernel's scalar code, in which it also looks for vectors in straight code.
    Vectorising,
}

impl Effort {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Quick => &["-O0"],
            Self::Optimised => &["-O2", "-fno-slp-vectorize"],
            Self::Vectorising => &["-O2"],
        }
    }
}

/// The limit on clang's CPU time: many times what a compile takes. LLVM can loop for ever on unusual vector code.
fn cpu_seconds_for(text: &str) -> usize {
    20 + text.len() / 25_000
}

/// The shared object with this key, if the cache has it.
pub fn cached(key: blake3::Hash) -> Option<PathBuf> {
    let path = cache_path(key).ok().filter(|path| path.exists())?;
    // Loading a damaged library would crash the program.
    if !DetachedBuild::is_intact(&path) {
        log::warn!("ignoring {}: the compiled kernel is damaged", path.display());
        return None;
    }
    Some(path)
}

/// Compiles `text` into the cache, where it arrives even if the program exits first.
pub fn build(key: blake3::Hash, text: &str, effort: Effort) -> Result<PathBuf, BuildError> {
    let (found, path) = (Clang::find()?, cache_path(key)?);
    // Starting either takes longer than a small kernel does, so they start together. clang would run them in turn.
    let (mut clang, mut linker) = (found.command(), Command::new(found.locate(Component::Lld)?));
    linker.args(LINKER_FLAGS);
    clang.args(host_flags()).args(FLAGS).args(effort.flags()).arg("-");
    let build = DetachedBuild {
        name: "clang",
        command: &piped(&clang, &linker),
        input: text.as_bytes(),
        cpu_seconds: cpu_seconds_for(text),
    };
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
        // SAFETY: `emit` defines the first symbol as a pointer to the entry, and the second as a C string. `Self` keeps
        // the library loaded.
        let (entry, manifest) = unsafe {
            let (entry, manifest) = (
                library.get::<*const Entry>(ENTRY_SYMBOL.as_bytes())?,
                library.get::<*const c_char>(MANIFEST_SYMBOL.as_bytes())?,
            );
            (**entry, CStr::from_ptr(*manifest).to_string_lossy())
        };
        let mut lines = manifest.lines();
        let header = serde_json::from_str(lines.next().unwrap_or_default()).expect("the manifest is this version's");
        let steps = lines.map(|line| (line.into(), OnceLock::new())).collect();
        Ok(Self { entry, header, steps, _library: library })
    }

    #[inline]
    pub fn step(&self, number: u32) -> &Step {
        let (line, step) = &self.steps[number as usize];
        step.get_or_init(|| serde_json::from_str(line).expect("the manifest is this version's"))
    }
}

/// Any clang gives the code one meaning, so its version is no part of the key.
fn cache_path(key: blake3::Hash) -> Result<PathBuf, ptxkit_toolchain::Error> {
    Ok(ptxkit_toolchain::cache_dir()?.join("kernels").join(format!("{}.so", &key.to_hex()[..32])))
}
