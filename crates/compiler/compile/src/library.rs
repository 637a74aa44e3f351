//! The device libraries in the cache, which all builds share. Each is named by what it depends on.

use std::path::{Path, PathBuf};

use ptxkit_toolchain::Lock;

use crate::Error;
use crate::manifest::Manifest;

/// Whether `library` has been made, and is undamaged.
pub(crate) fn is_whole(library: &Path) -> bool {
    Manifest::is_fresh(&manifest_of(library))
}

/// Calls `make`, which writes `library` and its `companions`, unless this or another process has done so.
pub(crate) fn make_once(
    library: &Path,
    companions: &[PathBuf],
    make: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let _lock = Lock::take(library)?;
    if is_whole(library) {
        return Ok(());
    }
    let mut manifest = Manifest::begin(&manifest_of(library))?;
    make()?;
    companions.iter().map(PathBuf::as_path).chain([library]).try_for_each(|file| manifest.add_product(file))?;
    Ok(manifest.finish()?)
}

fn manifest_of(library: &Path) -> PathBuf {
    library.with_extension("manifest")
}
