//! `ptxkit ld`.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use memmap2::{Advice, MmapMut};
use ptxkit_link::{Input, Options};

#[derive(Args)]
struct Flags {
    /// Where to write the module; `-` is standard output
    #[arg(short, value_name = "OUT", default_value = "a.out")]
    output: PathBuf,
    /// A folder to search for the archives of -l
    #[arg(short = 'L', value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Link with libNAME.a
    #[arg(short = 'l', value_name = "NAME")]
    libraries: Vec<String>,
    /// Keep this symbol though nothing uses it, and search the archives for it
    #[arg(short = 'u', long, value_name = "SYMBOL")]
    keep: Vec<String>,
    /// PTX files, and archives of them
    #[arg(value_name = "INPUT", required = true)]
    files: Vec<PathBuf>,
}

/// The flags, and where each file and library stood among them: the first archive that has a symbol supplies it.
pub struct Arguments {
    flags: Flags,
    file_places: Vec<usize>,
    library_places: Vec<usize>,
}

pub fn main(arguments: Arguments) -> Result<()> {
    let Arguments { flags, file_places, library_places } = arguments;
    let libraries = flags.libraries.iter().map(|name| find(name, &flags.folders)).collect::<Result<Vec<_>>>()?;
    let mut paths: Vec<_> = file_places.iter().zip(&flags.files).chain(library_places.iter().zip(&libraries)).collect();
    paths.sort();

    let mut files = Vec::new();
    let mut archives = HashSet::new();
    let output = flags.output.canonicalize().ok();
    for (_, path) in paths {
        if output.is_some() && path.canonicalize().ok() == output {
            bail!("{} is both an input and the output", path.display());
        }
        // Compilers name an archive twice for the sake of linkers that search in order.
        if !archives.contains(path) {
            let (name, bytes) = (path.to_string_lossy(), read(path)?);
            archives.extend(Input { name: &name, bytes: (*bytes).as_ref() }.is_archive().then_some(path));
            files.push((name, bytes));
        }
    }
    let inputs: Vec<_> = files.iter().map(|(name, bytes)| Input { name, bytes: (**bytes).as_ref() }).collect();
    let module = ptxkit_link::link(&inputs, &Options { keep: flags.keep, ..Options::default() })?;
    ptxkit_compile::write_output(&flags.output, module.as_bytes(), 0o666)
        .with_context(|| format!("cannot write {}", flags.output.display()))
}

fn find(name: &str, folders: &[PathBuf]) -> Result<PathBuf> {
    let file = format!("lib{name}.a");
    let found = folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file());
    found.with_context(|| format!("cannot find -l{name}: no folder given with -L has {file}"))
}

/// Faulting in fresh pages one by one would be a quarter of a link with a C library, so large files get huge ones.
fn read(path: &Path) -> std::io::Result<Box<dyn AsRef<[u8]>>> {
    const HUGE_PAGE: usize = 2 << 20;
    struct Filled(MmapMut, usize);
    impl AsRef<[u8]> for Filled {
        fn as_ref(&self) -> &[u8] {
            &self.0[..self.1]
        }
    }
    let size = fs_err::metadata(path)?.len() as usize;
    if size < HUGE_PAGE / 4 {
        return Ok(Box::new(fs_err::read(path)?));
    }
    let mut pages = MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE))?;
    // It is only advice.
    let _ = pages.advise(Advice::HugePage);
    fs_err::File::open(path)?.read_exact(&mut pages[..size])?;
    Ok(Box::new(Filled(pages, size)))
}

impl FromArgMatches for Arguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places = |name| matches.indices_of(name).into_iter().flatten().collect();
        let flags = Flags::from_arg_matches(matches)?;
        Ok(Self { flags, file_places: places("files"), library_places: places("libraries") })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|arguments| *self = arguments)
    }
}

impl Args for Arguments {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
