//! Links a whole program. ptxkit is the linker here, so it reads the linker's flags itself.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{CLibrary, Defaults, with_probes_spelled_out};
use crate::options::{Input, Options, is_linkable, unsupported};
use crate::{Error, device_module};

/// What `-l` names when no `-L` folder has it. The C library holds all that there is of these.
const PARTS_OF_THE_C_LIBRARY: [&str; 9] = ["c", "m", "g", "gcc", "stdc++", "c++", "supc++", "c++abi", "atomic"];

/// How the linker's flags start that change nothing: an image is static and stripped of what is unused, and archives
/// are searched as one group.
const IMPLIED: [&str; 20] = [
    "--start-group",
    "--end-group",
    "-(",
    "-)",
    "--gc-sections",
    "--no-gc-sections",
    "--as-needed",
    "--no-as-needed",
    "--no-undefined",
    "--fatal-warnings",
    "--warn-",
    "--build-id",
    "--sort-common",
    "--strip-",
    "--export-dynamic",
    "-Bstatic",
    "-Bdynamic",
    "-O",
    "-rpath=",
    "-rpath-link=",
];
const IMPLIED_WITH_VALUE: [&str; 3] = ["-z", "-rpath", "-rpath-link"];

pub(crate) struct ImageLink {
    files: Vec<File>,
    /// `-u`
    keep: Vec<String>,
}

struct File {
    path: PathBuf,
    /// What messages call it.
    name: String,
    /// Whether every member is linked, if it is an archive.
    is_whole: bool,
}

impl ImageLink {
    /// `objects` has one for each source of `options`, and `library` is the C library's archive.
    pub fn new(options: &Options, objects: &[&Path], library: Option<&Path>) -> Result<Self, Error> {
        let defaults = Defaults::of(options);
        let mut link = Self { files: Vec::new(), keep: Vec::new() };
        if let Some(archive) = library.filter(|_| defaults.start) {
            link.add(CLibrary::start_object(archive), "the start-up code", false);
        }
        let folders = options.library_search_path();
        let (mut objects, mut is_whole, mut pending) = (objects.iter(), false, None);
        for input in &options.inputs {
            match input {
                Input::Source(source) if let Some(object) = objects.next() => {
                    link.add(object.into(), source.path.display(), false)
                }
                Input::Ptx(path) => link.add(path.clone(), path.display(), false),
                _ => {}
            }
            for word in input.linker_words() {
                match (pending.take(), word) {
                    (Some("-u" | "--undefined"), _) => link.keep.push(word.into()),
                    (Some(_), _) => {}
                    (None, "-u" | "--undefined") => pending = Some(word),
                    (None, "--whole-archive" | "--no-whole-archive") => is_whole = word == "--whole-archive",
                    _ if IMPLIED_WITH_VALUE.contains(&word) => pending = Some(word),
                    _ if word.starts_with("-L") || IMPLIED.iter().any(|start| word.starts_with(start)) => {}
                    _ => link.take_word(word, &folders, is_whole)?,
                }
            }
        }
        if let Some(archive) = library.filter(|_| defaults.library) {
            link.add(archive.into(), "libc.a", false);
        }
        Ok(link)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Returns the image.
    pub fn run(&self) -> Result<Vec<u8>, Error> {
        let read =
            |file: &File| std::fs::read(&file.path).map_err(|cause| Error::Input { path: file.path.clone(), cause });
        let contents = self.files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let (mut named, mut archives) = (Vec::new(), HashSet::new());
        for (file, bytes) in self.files.iter().zip(&contents) {
            let input = ptxkit_link::Input { name: &file.name, bytes };
            match input.is_archive() {
                // Build systems name an archive twice for the sake of linkers that search in order.
                true if !archives.insert((&file.path, file.is_whole)) => {}
                true if file.is_whole => {
                    named.extend(input.members()?.iter().map(|member| (member.name(), member.bytes)))
                }
                _ => named.push((file.name.clone(), bytes.as_slice())),
            }
        }
        let inputs: Vec<_> = named.iter().map(|(name, bytes)| ptxkit_link::Input { name, bytes }).collect();
        let image = ptxkit_link::link(&inputs, &ptxkit_link::Options { keep: self.keep.clone(), whole_program: true })?;
        Ok(device_module::for_nvidia(&with_probes_spelled_out(image)))
    }

    fn take_word(&mut self, word: &str, folders: &[PathBuf], is_whole: bool) -> Result<(), Error> {
        if let Some(symbol) = word.strip_prefix("--undefined=") {
            self.keep.push(symbol.into());
        } else if let Some(name) = word.strip_prefix("-l") {
            let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), String::from);
            match folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file()) {
                Some(path) => self.add(path.clone(), path.display(), is_whole),
                None if PARTS_OF_THE_C_LIBRARY.contains(&name) => {}
                None => return Err(Error::Usage(format!("cannot find {word}: no folder given with -L has {file}"))),
            }
        } else if is_linkable(word) && !word.starts_with('-') {
            self.add(word.into(), word, is_whole);
        } else {
            return Err(unsupported("this linker flag for a whole program", word));
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, name: impl ToString, is_whole: bool) {
        self.files.push(File { path, name: name.to_string(), is_whole });
    }
}
