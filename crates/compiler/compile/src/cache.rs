//! The programs that `ptxkit run` has built.
//!
//! An entry is named by everything known before the build: flags, folder, compiler and runtime. It holds the program
//! and a manifest of the files that went into it.

mod unlisted;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::Lock;

use self::unlisted::Sources;
use crate::capabilities::remembered;
use crate::depfile::{self, as_listed};
use crate::invocation::answer_of;
use crate::job::Work;
use crate::key::key_of;
use crate::manifest::Manifest;
use crate::prelude::include_folders;
use crate::{Build, Environment, Error, Options};

/// The variables by which clang and the linker find files.
const SEARCH_VARIABLES: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

/// A cache entry. Other processes wait to use it until this is dropped, or this process becomes the program.
pub struct CachedProgram {
    program: PathBuf,
    manifest: PathBuf,
    /// The libraries in the cache are named by what they depend on, so they need no watching.
    cache: PathBuf,
    /// Where a file that does not exist yet could come to hide one that the build used.
    search_dirs: BTreeSet<PathBuf>,
    /// The folders that clang searches unasked. Known only if there is a build.
    system_dirs: Vec<PathBuf>,
    /// The `-D` flags, as a source would have them.
    macros: String,
    /// The files on the command line. No tool reads, and so lists, those that are PTX.
    named_inputs: BTreeSet<PathBuf>,
    /// `None` if the program is up to date.
    build: Option<Build>,
    _lock: Lock,
}

impl CachedProgram {
    /// Finds the entry for `options`, and plans a build if it is missing or stale.
    pub fn find(options: &Options, environment: &Environment) -> Result<Self, Error> {
        let folder = environment.cache.join("programs").join(entry_name(options, environment)?);
        let lock = Lock::take(&folder)?;
        let name = options.files().next().and_then(Path::file_stem).unwrap_or_default();
        let (program, manifest) = (folder.join("bin").join(name), folder.join("manifest"));
        let build = if !options.only_prints() && Manifest::is_fresh(&manifest) {
            None
        } else {
            Some(Build::plan(&Options { output: Some(program.clone()), ..options.clone() }, environment)?)
        };
        let beside_sources = options.sources().filter_map(|source| source.path.parent()).map(Path::to_owned);
        let from_variables = SEARCH_VARIABLES
            .iter()
            .filter_map(std::env::var_os)
            .flat_map(|list| Vec::from_iter(std::env::split_paths(&list)));
        let search_dirs =
            options.search_dirs.iter().cloned().chain(beside_sources).chain(from_variables).map(as_listed).collect();
        let system_dirs = build.as_ref().map_or(Ok(Vec::new()), |_| system_include_dirs(environment))?;
        let named_inputs = options.files().map(as_listed).collect();
        Ok(Self {
            program,
            manifest,
            cache: environment.cache.clone(),
            search_dirs,
            system_dirs,
            macros: options.macros(),
            named_inputs,
            build,
            _lock: lock,
        })
    }

    /// What [`CachedProgram::update`] is going to run.
    pub fn pending_build(&self) -> Option<&Build> {
        self.build.as_ref()
    }

    /// Builds the program if it needs it, and returns its path.
    pub fn update(&mut self) -> Result<&Path, Error> {
        let Some(build) = self.build.take() else {
            log::info!("{} is up to date", self.program.display());
            return Ok(&self.program);
        };
        fs::create_dir_all(self.program.parent().unwrap_or(&self.program))?;
        let manifest = Manifest::begin(&self.manifest)?;
        build.run()?;
        self.record(&build, manifest).unwrap_or_else(|reason| log::warn!("the next run will build again: {reason}"));
        Ok(&self.program)
    }

    fn record(&self, build: &Build, mut manifest: Manifest) -> io::Result<()> {
        let (mut inputs, mut texts) = (self.named_inputs.clone(), BTreeSet::new());
        for (job, depfile) in build.jobs.iter().filter_map(|job| Some((job, job.depfile.as_ref()?))) {
            let is_link = job.destination.as_ref() == Some(&self.program);
            let files = if is_link { &mut inputs } else { &mut texts };
            files.extend(depfile::prerequisites(&fs::read(depfile)?));
        }
        texts.retain(|text| !text.starts_with(build.scratch()) && !text.starts_with(&self.cache));
        let sources = Sources::read(&texts, self.macros.clone())?;
        let probed = sources.probed(&self.search_dirs.iter().chain(&self.system_dirs).cloned().collect())?;
        let (embedded, absent): (Vec<_>, Vec<_>) =
            sources.embedded(build, &self.search_dirs)?.into_iter().partition(|it| it.is_file());
        inputs.extend(texts.iter().cloned().chain(embedded));
        for job in &build.jobs {
            if let Work::LinkImage(link) = &job.work {
                inputs.extend(link.files().filter(|file| !file.starts_with(&self.cache)).map(as_listed));
            }
        }
        inputs.retain(|input| !input.starts_with(build.scratch()));
        inputs.iter().try_for_each(|input| manifest.add_input(input))?;
        let mut watched = self.absent_rivals(&inputs);
        watched.extend(probed.into_iter().chain(absent).map(as_listed).filter(|place| !inputs.contains(place)));
        watched.iter().for_each(|place| manifest.add_untouched(place));
        manifest.add_product(&self.program)?;
        manifest.finish()
    }

    /// The paths at which a new header or library would be found instead of one of `inputs`.
    fn absent_rivals(&self, inputs: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let spellings = inputs.iter().flat_map(|input| {
            let under_search_dirs = self.search_dirs.iter().filter_map(|folder| input.strip_prefix(folder).ok());
            let names = under_search_dirs.filter(|name| name.is_relative()).chain(input.file_name().map(Path::new));
            // The linker prefers a shared library to an archive.
            let shared = input.file_name().filter(|_| input.extension() == Some(OsStr::new("a")));
            names.map(Path::to_owned).chain(shared.map(|name| Path::new(name).with_extension("so")))
        });
        let rivals = spellings.flat_map(|name| self.search_dirs.iter().map(move |folder| folder.join(&name)));
        rivals.filter(|rival| !rival.exists()).collect()
    }
}

fn system_include_dirs(environment: &Environment) -> Result<Vec<PathBuf>, Error> {
    let ask = |mut clang: Command| {
        SEARCH_VARIABLES.iter().for_each(|name| _ = clang.env_remove(name));
        answer_of(clang.args(["-E", "-v", "-x", "c++", "/dev/null"]))
    };
    let read = |said: &str| match include_folders(said) {
        folders if folders.is_empty() => Err(io::Error::other("clang lists no include folders").into()),
        folders => Ok(folders.into_iter().map(PathBuf::from).collect()),
    };
    remembered("include folders", environment, ask, read)
}

fn entry_name(options: &Options, environment: &Environment) -> io::Result<String> {
    let Environment { clang, sysroot, thrust, machine, .. } = environment;
    let options = Options { verbose: false, only_print_jobs: false, only_print_phases: false, ..options.clone() };
    let variables = SEARCH_VARIABLES.map(std::env::var_os);
    let settings =
        format!("{options:?} {variables:?} {sysroot:?} {thrust:?} {machine:?} {:?}", std::env::current_dir()?);
    // ptxkit's own code repairs and links, so another build of it may make another program.
    let ptxkit =
        fs::metadata("/proc/self/exe").map(|file| format!("{} {}", file.len(), file.mtime())).unwrap_or_default();
    Ok(key_of([env!("CARGO_PKG_VERSION"), &ptxkit, &clang.identity(), &settings]))
}
