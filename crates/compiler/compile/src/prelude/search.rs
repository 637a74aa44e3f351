//! How clang found the prelude's headers, and so what could make it find others.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::pipeline::read_text;
use crate::probes::Probes;

pub(super) struct Search {
    /// Each name that may have been looked up in the include folders.
    pub names: BTreeSet<PathBuf>,
    /// The folders in which a new header or GCC would appear, and clang's files of settings.
    pub places: BTreeSet<PathBuf>,
}

impl Search {
    /// `said` is what clang printed under `-v` when it read `headers`.
    pub fn of(said: &str, headers: &[PathBuf]) -> io::Result<Self> {
        let after = |start: &'static str| said.lines().filter_map(move |line| line.strip_prefix(start));
        let folders = include_folders(said);
        if let Some(folder) = folders.iter().find(|folder| folder.is_relative()) {
            return Err(io::Error::other(format!("clang searches {}, which is relative", folder.display())));
        }

        let mut names = BTreeSet::new();
        for header in headers {
            let spellings: Vec<_> = folders.iter().filter_map(|folder| header.strip_prefix(folder).ok()).collect();
            if spellings.is_empty() {
                return Err(io::Error::other(format!("{} is in no include folder", header.display())));
            }
            names.extend(spellings.into_iter().map(PathBuf::from));
        }
        let texts = headers.iter().map(|header| read_text(header)).collect::<io::Result<Vec<_>>>()?;
        names.extend(Probes::of(&texts).names.into_iter().map(|(_, name)| PathBuf::from(name)));

        let subfolders: BTreeSet<_> = names.iter().filter_map(|name| name.parent()).collect();
        let within = folders.iter().flat_map(|folder| subfolders.iter().map(|subfolder| folder.join(subfolder)));
        let gcc_versions = after("Found candidate GCC installation: ").filter_map(|gcc| Path::new(gcc).parent());
        let settings = after("Configuration file: ").map(Path::new);
        Ok(Self { places: within.chain(gcc_versions.chain(settings).map(PathBuf::from)).collect(), names })
    }
}

/// The folders that clang says under `-v` that it searches, or would if they were there.
pub(crate) fn include_folders(said: &str) -> Vec<&Path> {
    let listed =
        said.lines().skip_while(|line| !line.starts_with("#include ")).filter_map(|line| line.strip_prefix(' '));
    let missing = said.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
    listed.chain(missing.map(|folder| folder.trim_matches('"'))).map(Path::new).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_where_a_rival_could_appear_is_watched() {
        let folder = tempfile::tempdir().unwrap();
        let (root, header) = (folder.path().display(), folder.path().join("bits/a.h"));
        fs_err::create_dir(folder.path().join("bits")).unwrap();
        fs_err::write(&header, "#ifdef __has_include\n#if __has_include_next (<tbb/b.h>)\n").unwrap();
        let said = format!(
            "Found candidate GCC installation: /gcc/12\n \"clang\" -cc1\nignoring nonexistent directory \"/new\"\n\
             #include <...> search starts here:\n {root}\nEnd of search list.\n"
        );
        let search = Search::of(&said, &[header]).unwrap();
        assert_eq!(search.names, ["bits/a.h", "tbb/b.h"].map(PathBuf::from).into());
        let places = ["/gcc", "/new/bits", "/new/tbb", &format!("{root}/bits"), &format!("{root}/tbb")];
        assert_eq!(search.places, places.map(PathBuf::from).into());
        assert!(Search::of(&said, &["/elsewhere/c.h".into()]).is_err());
    }
}
