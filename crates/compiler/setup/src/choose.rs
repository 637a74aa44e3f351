//! Takes the parts of the toolchain that the user points at, such as a cluster's modules.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use fs_err as fs;
use ptxkit_toolchain::{Chosen, Component, LLVM_VERSION, is_bitcode_of_our_llvm, replace_link};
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
        return Some(place.to_owned());
    }
    let inside = WalkDir::new(place).max_depth(SEARCH_DEPTH).sort_by_file_name().into_iter().flatten();
    let inside = inside.filter(|entry| entry.file_name() == component.file_name() && entry.path().is_file());
    let nearest = inside.min_by_key(walkdir::DirEntry::depth).map(walkdir::DirEntry::into_path);
    nearest.or_else(|| ptxkit_toolchain::on_path(place).into_iter().next())
}

fn objection(component: Component, file: &Path) -> Result<Option<String>, Error> {
    let answer = |question| run(Command::new(path::absolute(file)?).arg(question), "ask the program for its version");
    let has_its_name = file.ends_with(component.file_name());
    Ok(match component {
        Component::Clang => {
            let version = answer("--version")?;
            let major = version.split_once("clang version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
            let is_new_enough = major.is_some_and(|major: u32| major >= LLVM_VERSION);
            (!is_new_enough).then(|| format!("it says `{}`", version.lines().next().unwrap_or_default()))
        }
        Component::Lld => (!answer("--version")?.contains("LLD")).then(|| "it is another linker".into()),
        _ if !has_its_name => Some(format!("the file is called {}", component.file_name())),
        Component::Libclc => (!is_bitcode_of_our_llvm(file)).then(|| "another version of LLVM built it".into()),
        Component::OpenMpRuntime => {
            (!file.with_file_name("libomp.so").is_file()).then(|| "libomp.so is not beside it".into())
        }
    })
}
