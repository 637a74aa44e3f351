//! The files that bear on a program, and that no compiler lists among its inputs.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use ptxkit_ptx::quirks::is_library_source;

use crate::Build;
use crate::pipeline::read_text;
use crate::probes::Probes;

/// The assembler's directives that read a file.
const EMBED: &str = ".incbin";
const INCLUDE: &str = ".include";

pub(super) struct Sources<'a> {
    paths: Vec<&'a Path>,
    /// One for each path, and then the command line's macros.
    texts: Vec<String>,
}

impl<'a> Sources<'a> {
    /// `macros` has a `#define` for each `-D`.
    pub fn read(paths: &'a BTreeSet<PathBuf>, macros: String) -> io::Result<Self> {
        let texts = paths.iter().map(|path| read_text(path)).chain([Ok(macros)]).collect::<io::Result<_>>()?;
        Ok(Self { paths: paths.iter().map(PathBuf::as_path).collect(), texts })
    }

    /// Each place at which `__has_include` may have looked.
    pub fn probed(&self, folders: &BTreeSet<PathBuf>) -> io::Result<BTreeSet<PathBuf>> {
        let Probes { names, unknown } = Probes::of(&self.texts);
        let file = |text: usize| self.paths.get(text).copied().unwrap_or(Path::new("the command line"));
        if let Some(file) = unknown.into_iter().map(file).find(|file| !is_library_source(&file.to_string_lossy())) {
            return Err(io::Error::other(format!(
                "{} asks `__has_include` about a name that macros make",
                file.display()
            )));
        }
        let places = names.iter().flat_map(|(text, name)| {
            folders.iter().map(PathBuf::as_path).chain(file(*text).parent()).map(move |folder| folder.join(name))
        });
        Ok(places.collect())
    }

    /// Each place at which the assembler may have looked for a file to embed. Macros often put such a directive
    /// together, so if a source mentions one, the host's code is compiled again to see what the assembler got.
    pub fn embedded(&self, build: &Build, folders: &BTreeSet<PathBuf>) -> io::Result<BTreeSet<PathBuf>> {
        let mut places = BTreeSet::new();
        let mentions = |text: &String| text.contains(&EMBED[1..]) || text.contains(&format!("{INCLUDE} \\\""));
        if !self.texts.iter().any(mentions) {
            return Ok(places);
        }
        let file = build.scratch().join("assembly");
        for command in build.jobs.iter().filter_map(|job| job.shows_assembly.as_ref()) {
            crate::dialect::run(command.clone().push([Path::new("-o"), &file]), "looking for embedded files")
                .map_err(io::Error::other)?;
            // LLVM IR writes a quote and a tab by their codes.
            let text = read_text(&file)?.replace("\\22", "\"").replace("\\09", " ");
            if operands(&text, INCLUDE).any(|name| name.is_some()) {
                return Err(io::Error::other(format!("its assembly has `{INCLUDE}`")));
            }
            for name in operands(&text, EMBED) {
                let candidates =
                    name.into_iter().flat_map(|name| folders.iter().map(move |it| it.join(name)).chain([name.into()]));
                let candidates = Vec::from_iter(candidates);
                if !candidates.iter().any(|candidate| candidate.is_file()) {
                    return Err(io::Error::other(format!("there is no telling which file `{EMBED}` reads")));
                }
                places.extend(candidates);
            }
        }
        Ok(places)
    }
}

/// The name in quotes after each use of the directive.
fn operands<'a>(assembly: &'a str, directive: &'a str) -> impl Iterator<Item = Option<&'a str>> {
    assembly.split(directive).skip(1).map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0))
}
