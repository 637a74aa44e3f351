//! The headers that come before every CUDA source, precompiled. They are most of what a small source costs.
//!
//! An entry of the cache is named by the command that makes it. That has the user's settings and macros but not their
//! include folders, so that projects share it. Whenever the result could differ, or anything goes wrong, the source is
//! compiled without it.

mod search;

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Output;

use fs_err as fs;
use ptxkit_toolchain::Lock;

use self::search::Search;
pub(crate) use self::search::include_folders;
use crate::invocation::{Invocation, has_crashed};
use crate::key::key_of;
use crate::manifest::Manifest;
use crate::options::PreludeFlags;
use crate::{Environment, Error, depfile};

/// The header that includes the rest, as `-include` names it.
pub(crate) const PRELUDE: &str = "ptxkit/prelude.h";

const INCLUDE_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];
/// What clang calls the file when it refuses one.
const REFUSAL_SIGNS: [&str; 3] = ["PCH file", "AST file", "precompiled "];

/// The files of an entry.
const MANIFEST: &str = "manifest";
const PRECOMPILED: &str = "prelude.pch";
const NAMES: &str = "names";

pub(crate) struct Prelude {
    /// The command that precompiles the headers, without its input and output.
    compiler: Invocation,
    entry: PathBuf,
    source: PathBuf,
    include_dirs: Vec<PathBuf>,
    need: Need,
}

/// When a compile precompiles the headers, if the cache lacks them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// Only if these macros were used before. Many sets are used once, as when a script tries values in turn.
    FromSecondUse,
    /// Unless another process is at work on them. Waiting could be endless, since that one may have been suspended.
    WithoutWaiting,
    /// Even if that means waiting. DWARF lists the headers' `using` declarations only if they are not precompiled, and
    /// builds must not vary.
    Always,
}

impl Prelude {
    /// `compiler` has the settings of `flags`.
    pub fn new(mut compiler: Invocation, flags: PreludeFlags, source: &Path, environment: &Environment) -> Self {
        let need = match (flags.ask_for_dwarf(), flags.have_macros()) {
            (true, _) => Need::Always,
            (false, true) => Need::FromSecondUse,
            (false, false) => Need::WithoutWaiting,
        };
        let mut include_dirs = flags.include_dirs;
        for name in INCLUDE_VARIABLES {
            let list = std::env::var_os(name).filter(|list| !list.is_empty());
            include_dirs.extend(list.iter().flat_map(std::env::split_paths));
            compiler.set_variable(name, "");
        }
        let processor = flags.settings.iter().any(|flag| flag.ends_with("=native")).then(processor_features);
        let overrides = std::env::var_os("CCC_OVERRIDE_OPTIONS");
        let key = key_of([environment.clang.identity(), compiler.to_string(), format!("{processor:?} {overrides:?}")]);
        let entry = environment.cache.join("headers").join(key);
        Self { compiler, entry, source: source.to_owned(), include_dirs, need }
    }

    /// Runs `command`, whose prelude this is, and holds back its diagnostics. It lists what it reads in `rules`.
    pub fn compile(&self, command: &Invocation, rules: Option<&Path>, task: &str) -> Result<Output, Error> {
        match self.precompiled() {
            Ok(file) => {
                let output = command.clone().push(["-Xclang", "-include-pch", "-Xclang"]).push([file]).held(task)?;
                if let Some(rules) = rules.filter(|_| output.status.success()) {
                    fs::write(rules, depfile::with_source_first(fs::read(rules)?, &self.source))?;
                }
                let said = String::from_utf8_lossy(&output.stderr);
                let is_refused = !output.status.success() && REFUSAL_SIGNS.iter().any(|sign| said.contains(sign));
                if !is_refused && !has_crashed(&output) {
                    return Ok(output);
                }
                log::info!("trying again without precompiled headers");
            }
            Err(reason) => log::info!("not using precompiled headers: {reason}"),
        }
        command.held(task)
    }

    fn precompiled(&self) -> io::Result<PathBuf> {
        // `-include` looks in the working folder first.
        refuse_any([PathBuf::from(PRELUDE)])?;
        let is_first_use = !self.entry.exists();
        fs::create_dir_all(&self.entry)?;
        let is_fresh = || Manifest::is_fresh(&self.entry.join(MANIFEST));
        if !is_fresh() {
            let _lock = match self.need {
                Need::FromSecondUse if is_first_use => return Err(io::Error::other("these macros are new")),
                Need::Always => Lock::take(&self.entry)?,
                _ => Lock::try_take(&self.entry)?.ok_or_else(|| io::Error::other("another compile is making them"))?,
            };
            if !is_fresh() {
                self.precompile()?;
            }
        }
        if !self.entry.join(PRECOMPILED).exists() {
            return Err(io::Error::other("they give warnings, which each compile has to repeat"));
        }
        let names = fs::read(self.entry.join(NAMES))?;
        let names = names.split(|&byte| byte == b'\n').map(|name| Path::new(OsStr::from_bytes(name)));
        refuse_any(names.flat_map(|name| self.include_dirs.iter().map(move |folder| folder.join(name))))?;
        Ok(self.entry.join(PRECOMPILED))
    }

    fn precompile(&self) -> io::Result<()> {
        let [precompiled, names_file, rules] = [PRECOMPILED, NAMES, "inputs.d"].map(|name| self.entry.join(name));
        let mut manifest = Manifest::begin(&self.entry.join(MANIFEST))?;
        let mut command = self.compiler.clone();
        // An empty stdin is the source, since a file would be listed in every user's rules for Make.
        command.push(["-v", "-S", "-Xclang", "-emit-pch", "-MD", "-MT", "prelude", "-x", "cuda", "-"]);
        // Or else each source would instantiate <cmath>'s special functions again, which is half of a small one's time.
        command.push(["-fpch-instantiate-templates"]);
        command.push([Path::new("-MF"), &rules, Path::new("-o"), &precompiled]);
        let output = command.held("precompiling the CUDA headers").map_err(io::Error::other)?;
        if !output.status.success() {
            return Err(io::Error::other(format!("making them failed ({})", output.status)));
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let headers = depfile::prerequisites(&fs::read(&rules)?);
        let search = Search::of(&said, &headers)?;
        headers.iter().chain(&search.places).for_each(|path| manifest.add_untouched(path));
        if said.contains(" generated") {
            fs::remove_file(precompiled)?;
        } else {
            let names: Vec<_> = search.names.into_iter().map(OsString::from).collect();
            fs::write(&names_file, names.join("\n".as_ref()).as_bytes())?;
            [precompiled, names_file].iter().try_for_each(|file| manifest.add_product(file))?;
        }
        manifest.finish()
    }
}

fn refuse_any(rivals: impl IntoIterator<Item = PathBuf>) -> io::Result<()> {
    match rivals.into_iter().find(|rival| rival.is_file()) {
        Some(rival) => Err(io::Error::other(format!("{} could hide one of them", rival.display()))),
        None => Ok(()),
    }
}

/// What `-march=native` goes by, for unlike machines that share a cache.
fn processor_features() -> Option<String> {
    let mut lines = BufReader::new(std::fs::File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok);
    lines.find(|line| line.starts_with("flags") || line.starts_with("Features"))
}
