use std::path::{Path, PathBuf};

/// The environment into which `ptxkit setup` installs conda-forge's packages.
///
/// Its files name their own folder, so it cannot be made elsewhere and renamed. It is reached through a link, which is
/// made once it is whole.
#[derive(Clone, Debug)]
pub struct CondaEnvironment {
    link: PathBuf,
}

impl CondaEnvironment {
    pub fn within(store: &Path) -> Self {
        Self { link: store.join("conda") }
    }

    /// The link to the folder that holds `bin`, `include` and `lib`.
    pub fn prefix(&self) -> &Path {
        &self.link
    }
}
