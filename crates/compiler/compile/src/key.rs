//! The keys that name entries of the cache.

use std::io;
use std::path::Path;

/// A hash of the parts, in hexadecimal. It depends on where each part ends.
pub(crate) fn key_of<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// A key for the names and contents of the files under `folder`. It does not depend on where the folder is.
pub(crate) fn digest_of_folder(folder: &Path) -> io::Result<String> {
    let mut parts = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            parts.extend([entry.file_name().as_encoded_bytes().to_vec(), fs_err::read(entry.path())?]);
        }
    }
    Ok(key_of(parts))
}
