//! Turns LLVM IR into a loaded shared object, by way of clang and a cache on disk.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, slice};

use ptxkit_toolchain::Clang;
use sha2::{Digest, Sha256};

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
    #[error("the compiled kernel is damaged")]
    Damaged,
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

/// The shell does all this, so that it still happens after the program has exited. The library is followed by its
/// digest, in hexadecimal, since loading a damaged one would crash the program.
const BUILD_THEN_RENAME: &str = r#"
    ulimit -t "$1" 2>/dev/null; target=$2 partial=$3; shift 3
    "$@" -o "$partial" - && digest=$(sha256sum <"$partial") && printf %.64s "$digest" >>"$partial" &&
        mv -f "$partial" "$target" || rm -f "$partial"
    rm -f "${target%.so}.lock"
"#;

/// Many times what a compile takes. LLVM has been known to loop for ever on unusual vector code.
fn cpu_seconds_for(text: &str) -> usize {
    20 + text.len() / 25_000
}

impl Library {
    pub fn cached(text: &str) -> Option<Self> {
        let path = cache_path(text).ok().filter(|path| path.exists())?;
        Self::open(&path).inspect_err(|error| log::warn!("ignoring {}: {error}", path.display())).ok()
    }

    pub fn build(text: &str) -> Result<Self, BuildError> {
        let (clang, path) = (Clang::find()?.command(), cache_path(text)?);
        let folder = path.parent().expect("a cache path has a folder");
        fs::create_dir_all(folder)?;
        // Of the processes that share a cache, one compiles and the others wait. Without locks, all compile.
        let turn = fs::File::create(path.with_extension("lock"))?;
        let _ = turn.lock();
        if let Some(library) = Self::cached(text) {
            let _ = fs::remove_file(path.with_extension("lock"));
            return Ok(library);
        }
        let _ = fs::remove_file(&path);
        // Named so that it counts as part of the entry, should it be left behind.
        let prefix = path.with_extension("partial-").file_name().unwrap_or_default().to_owned();
        let partial = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?.into_temp_path();
        // Files and not pipes, which would break if the program exits first.
        let (mut input, mut messages) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
        input.write_all(text.as_bytes())?;
        input.rewind()?;

        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", BUILD_THEN_RENAME, "sh", &cpu_seconds_for(text).to_string()])
            .arg(&path)
            .arg(&partial)
            .arg(clang.get_program())
            .args(clang.get_args())
            .args(host_flags())
            .args(FLAGS);
        shell.envs(clang.get_envs().filter_map(|(name, value)| Some((name, value?))));
        log::info!("running clang for {}", path.display());
        // The shell holds the lock too, as its output, since it may outlast this process.
        let mut child = shell.stdin(input).stdout(turn.try_clone()?).stderr(messages.try_clone()?).spawn()?;
        // A program that reaps its own children leaves no status to be had, so the file is what tells success.
        let _ = child.wait();
        // A child that the program has forked meanwhile would keep the lock alive.
        let _ = turn.unlock();
        if !path.exists() {
            let mut text = String::new();
            messages.rewind()?;
            messages.read_to_string(&mut text)?;
            return Err(BuildError::Clang(text));
        }
        Self::open(&path)
    }

    fn open(path: &Path) -> Result<Self, BuildError> {
        let bytes = fs::read(path)?;
        let (code, digest) = bytes.split_last_chunk::<64>().ok_or(BuildError::Damaged)?;
        if format!("{:x}", Sha256::digest(code)).as_bytes() != digest {
            return Err(BuildError::Damaged);
        }
        // SAFETY: the file is our own output, in a folder private to the user, and has no initialisers.
        let library = unsafe { libloading::Library::new(path) }?;
        // SAFETY: `emit` defines the symbol with this type, and `Self` keeps the library loaded.
        let entry = *unsafe { library.get::<Entry>(ENTRY_NAME.as_bytes()) }?;
        Ok(Self { entry, _library: library })
    }
}

/// The text says all that matters about the kernel and about ptxkit's version, and any clang gives it one meaning.
fn cache_path(text: &str) -> Result<PathBuf, ptxkit_toolchain::Error> {
    let mut hasher = blake3::Hasher::new();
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
