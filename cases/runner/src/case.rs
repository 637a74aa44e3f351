//! Finds cases, and gives the arguments with which `ptxkit` builds each.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fs_err as fs;

use crate::Expected;

/// A source file, or a folder of them that are built together.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its folder and its own name, such as `cuda/atomics`.
    pub name: String,
    pub path: PathBuf,
    /// `None` for a program in another folder, such as an example.
    pub group: Option<Group>,
    /// In the order of their names.
    pub sources: Vec<PathBuf>,
    pub expected: Expected,
}

/// The kind of program that a case is. The name of its folder tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Cuda,
    Hip,
    OpenMp,
    WholeProgram,
    /// CUDA with a fault that `--check` must find.
    Check,
}

impl Group {
    fn of_folder(folder: &Path) -> Option<Self> {
        Some(match folder.file_name()?.to_str()? {
            "cuda" => Self::Cuda,
            "hip" => Self::Hip,
            "openmp" => Self::OpenMp,
            "device" => Self::WholeProgram,
            "check" => Self::Check,
            _ => return None,
        })
    }

    fn flag(self) -> Option<&'static str> {
        match self {
            Self::Cuda | Self::Hip => None,
            Self::OpenMp => Some("-fopenmp"),
            Self::WholeProgram => Some("--target=nvptx64-nvidia-cuda"),
            Self::Check => Some("--check"),
        }
    }
}

impl Case {
    /// The cases of a group's folder, or else the one case that `path` is.
    pub fn named_by(path: &Path) -> Result<Vec<Self>> {
        let path = fs::canonicalize(path)?;
        if Group::of_folder(&path).is_some() { Self::all_in(&path) } else { Ok(vec![Self::at(&path)?]) }
    }

    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        entries(folder)?.iter().filter(|path| path.is_dir() || is_source(path)).map(|path| Self::at(path)).collect()
    }

    pub fn at(path: &Path) -> Result<Self> {
        let mut sources = if path.is_dir() { entries(path)? } else { vec![path.to_owned()] };
        sources.retain(|source| is_source(source));
        let main = sources.iter().find(|source| source.file_stem().is_some_and(|stem| stem == "main"));
        let main = main.or(sources.first()).with_context(|| format!("{} has no source", path.display()))?;
        let folder = path.parent().unwrap_or(path);
        let [group, name] = [folder.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().display());
        Ok(Self {
            name: format!("{group}/{name}"),
            path: path.to_owned(),
            group: Group::of_folder(folder),
            expected: Expected::of(main)?,
            sources,
        })
    }

    /// The flags for `ptxkit cc`: the group's, the case's own, and then `more`.
    pub fn compiler_flags<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        let own = self.expected.header.compiler_flags.iter().map(String::as_str);
        self.group.and_then(Group::flag).into_iter().chain(own).chain(more.iter().copied()).collect()
    }

    /// The arguments with which `ptxkit` builds and runs the case.
    pub fn run_arguments(&self, more: &[&str]) -> Vec<OsString> {
        let for_loader = self.expected.header.loader_flags.iter().map(String::as_str);
        let flags = ["run"].into_iter().chain(for_loader).chain(self.compiler_flags(more));
        flags.map(OsString::from).chain(self.sources.iter().map(OsString::from)).collect()
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["c", "cpp", "cu", "hip"].iter().any(|known| extension == *known))
}
