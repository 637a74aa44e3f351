//! The host's libraries that come with a compiler: where builds find libc++, and where programs find what they were
//! linked with.

use std::fs;
use std::path::{Path, PathBuf};

use ptxkit_toolchain::{Clang, Libcxx};

use crate::capabilities::remembered;
use crate::invocation::{Invocation, answer_of};
use crate::options::Options;
use crate::{Environment, Error};

pub(crate) const LIBSTDCXX: &str = "libstdc++.so.6";

/// With one of these, the user supplies the C++ headers.
const OWN_HEADERS: [&str; 5] = ["-stdlib++-isystem", "-nostdinc++", "-nostdinc", "-nostdlibinc", "--sysroot"];

/// The libc++ that `-stdlib=libc++` stands for. It is `None` without that flag, and where clang or the user's other
/// flags have to find it.
pub(crate) fn libcxx_for(options: &Options, clang: &Clang) -> Result<Option<Libcxx>, Error> {
    let last = options.common_flags.iter().rev().find_map(|flag| flag.strip_prefix("-stdlib="));
    if last != Some("libc++") || options.whole_program || options.host_triple.is_some() || options.has_any(&OWN_HEADERS)
    {
        return Ok(None);
    }
    // A wrapper, for one, may know of a copy that is in none of the usual places.
    let probe = ["-stdlib=libc++", "-fsyntax-only", "-include", "__config", "-xc++", "/dev/null"];
    match clang.libcxx() {
        Err(ptxkit_toolchain::Error::Missing(_)) if answer_of(clang.command().args(probe)).is_ok() => Ok(None),
        libcxx => Ok(Some(libcxx?)),
    }
}

/// The libstdc++ that `clang` links by default, if that is not the system's.
pub fn own_libstdcxx(clang: &Clang) -> Option<PathBuf> {
    LibraryPath::of(&clang.command().into()).find(LIBSTDCXX).filter(|library| run_dir_of(library).is_some())
}

/// The folders in which a compiler has its linker look for libraries.
pub(crate) struct LibraryPath(pub Vec<PathBuf>);

impl LibraryPath {
    /// Asks `compiler`, which has the link's flags. If it fails, so will the link, and that explains why.
    pub fn of(compiler: &Invocation) -> Self {
        Self::ask(compiler).and_then(|answer| Self::read(&answer)).unwrap_or(Self(Vec::new()))
    }

    /// As [`LibraryPath::of`], for ptxkit's own clang, whose answer the cache keeps.
    pub fn of_clang(clang: &Invocation, environment: &Environment) -> Self {
        let question = format!("library folders of {clang}");
        remembered(&question, environment, |_| Self::ask(clang), Self::read).unwrap_or(Self(Vec::new()))
    }

    /// The first shared library with this run-time name, such as `libatomic.so.1`. The name that the linker looks for
    /// may lead to it from another folder.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        self.0.iter().find_map(|folder| {
            let file = folder.join(name);
            let linked = fs::canonicalize(file.with_extension("")).ok().map(|real| real.with_file_name(name));
            let found = linked.into_iter().chain([file]).find(|file| file.is_file())?;
            Some(fs::canonicalize(found.parent()?).ok()?.join(name))
        })
    }

    /// Whether the C library is one of the compiler's own, as with conda's clang. It may be older than this machine's.
    pub fn has_own_c_library(&self) -> bool {
        let is_systems = |file: PathBuf| ["/lib", "/usr/lib"].iter().any(|it| file.to_string_lossy().starts_with(it));
        self.find("libc.so.6").is_some_and(|file| !is_systems(file))
    }

    fn ask(compiler: &Invocation) -> Result<String, Error> {
        answer_of(compiler.command().arg("-print-search-dirs"))
    }

    fn read(answer: &str) -> Result<Self, Error> {
        let list = answer.lines().find_map(|line| line.strip_prefix("libraries: ="));
        let list = list.ok_or_else(|| std::io::Error::other("the compiler lists no library folders"))?;
        Ok(Self(std::env::split_paths(list).collect()))
    }
}

/// The folder that a program's run path needs for `library`. One that has a C library is the system's own, which needs
/// no naming, or another system's, from which nothing may be loaded.
pub(crate) fn run_dir_of(library: &Path) -> Option<&Path> {
    library.parent().filter(|folder| !folder.join("libc.so.6").exists() && !folder.join("libc.so").exists())
}
