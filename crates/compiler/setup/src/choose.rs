//! Takes the parts of the toolchain that the user points at, such as a cluster's modules.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::{Chosen, Component, VERSIONS, ask_version, replace_link};
use walkdir::WalkDir;

use crate::{Error, run};

/// As deep as `PREFIX/lib/TRIPLE/FILE`, with a level to spare.
const SEARCH_DEPTH: usize = 4;

/// Each place is the file, a folder above it, or a program on `PATH`. If one is unfit, nothing changes.
pub fn choose(places: &[(Component, &Path)]) -> Result<(), Error> {
    let found = places.iter().map(|&(component, place)| {
        let unfit = |reason| Error::Unfit { place: place.to_owned(), component, reason };
        let file = find(component, place).ok_or_else(|| unfit(format!("no {} is there", component.file_name())))?;
        match objection(component, &file)? {
            Some(reason) => Err(unfit(reason)),
            None => Ok((component, path::absolute(file)?)),
        }
    });
    let chosen = Chosen::in_data_dir()?;
    for (component, file) in found.collect::<Result<Vec<_>, _>>()? {
        replace_link(&file, &chosen.link(component))?;
    }
    Ok(())
}

/// Drops all that [`choose`] has taken. The files themselves stay.
pub fn forget_choices() -> Result<(), Error> {
    let chosen = Chosen::in_data_dir()?;
    if chosen.folder().exists() {
        fs::remove_dir_all(chosen.folder())?;
    }
    Ok(())
}

fn find(component: Component, place: &Path) -> Option<PathBuf> {
    if place.is_file() {
        // A library has several names, and the linker takes this one.
        let is_library = matches!(component, Component::Libomp | Component::Libcxx);
        let file = if is_library { place.with_file_name(component.file_name()) } else { place.to_owned() };
        return file.is_file().then_some(file);
    }
    let inside = WalkDir::new(place).max_depth(SEARCH_DEPTH).sort_by_file_name().into_iter().flatten();
    let inside = inside.filter(|entry| entry.file_name() == component.file_name() && entry.path().is_file());
    let nearest = inside.min_by_key(walkdir::DirEntry::depth).map(walkdir::DirEntry::into_path);
    nearest.or_else(|| ptxkit_toolchain::on_path(place).into_iter().next())
}

fn objection(component: Component, file: &Path) -> Result<Option<String>, Error> {
    let mut program = Command::new(path::absolute(file)?);
    Ok(match component {
        Component::Clang => {
            let (version, oldest) = (ask_version(program)?, *VERSIONS.start());
            (version < oldest).then(|| format!("it is clang {version}, and ptxkit needs {oldest} or later"))
        }
        Component::Lld => {
            let answer = run(program.arg("--version"), "ask the program for its version")?;
            (!answer.contains("LLD")).then(|| "it is another linker".into())
        }
        Component::Libomp | Component::Libcxx => None,
    })
}
