//! The device C library, which is compiled once for each target and kept in the cache.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::device_target::DeviceTarget;
use crate::key::{digest_of_folder, key_of};
use crate::options::{FLUSH_SUBNORMALS, Language, Mode, Options, Source, language_of};
use crate::{Environment, Error, Sysroot};

/// Without `-fno-builtin`, the optimiser would turn the body of `memset` into a call of `memset`.
const FLAGS: [&str; 5] = ["-O2", "-fno-builtin", "-ffp-contract=off", "-fno-exceptions", "-w"];

/// The sources.
pub(crate) struct CLibrary {
    pub start: Source,
    pub plain: Vec<Source>,
    /// These are compiled with the device math library.
    pub math: Vec<Source>,
}

impl CLibrary {
    pub fn in_sysroot(sysroot: &Sysroot) -> Self {
        let root = sysroot.c_library_dir();
        let start = Source { path: root.join("src/start.c"), language: Language::C, is_hip: false };
        let mut plain = sources_in(&root.join("src"));
        plain.retain(|source| *source != start);
        Self { start, plain, math: sources_in(&root.join("math")) }
    }

    /// Where the archive is, or is going to be.
    pub fn archive(
        target: DeviceTarget,
        flushes_subnormals: bool,
        environment: &Environment,
    ) -> Result<PathBuf, Error> {
        let Environment { clang, sysroot, cache, .. } = environment;
        let sources = [digest_of_folder(&sysroot.c_library_dir())?, digest_of_folder(&sysroot.math_dir())?];
        let tools = [clang.identity(), env!("CARGO_PKG_VERSION").into(), env!("REPAIR_DIGEST").into()];
        let key =
            key_of(sources.into_iter().chain(tools).chain([target.to_string(), flags(flushes_subnormals).join(" ")]));
        Ok(cache.join("libc").join(key).join("libc.a"))
    }

    pub fn start_object(archive: &Path) -> PathBuf {
        archive.with_file_name("start.o")
    }

    pub fn options(sysroot: &Sysroot, flushes_subnormals: bool) -> Options {
        // The library outlives the folder that its sources are in, so line tables name them without it.
        let names = format!("-ffile-prefix-map={}=ptxkit", sysroot.root.display());
        let places = [names, "-fdebug-compilation-dir=.".into(), "-nostdinc++".into()];
        let common_flags = flags(flushes_subnormals).into_iter().map(String::from).chain(places).collect();
        Options { mode: Mode::Compile, whole_program: true, common_flags, ..Options::default() }
    }
}

fn flags(flushes_subnormals: bool) -> Vec<&'static str> {
    FLAGS.into_iter().chain(flushes_subnormals.then_some(FLUSH_SUBNORMALS)).collect()
}

fn sources_in(folder: &Path) -> Vec<Source> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(DirEntry::into_path);
    paths.filter_map(|path| Some(Source { language: language_of(&path)?, path, is_hip: false })).collect()
}
