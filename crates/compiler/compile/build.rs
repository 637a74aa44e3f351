//! Sets `REPAIR_DIGEST`, so that a cached C library is not used with other repairs than those that it went through.

use std::error::Error;

const REPAIR_SOURCES: &str = "../repair/src";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={REPAIR_SOURCES}");
    let mut digest = blake3::Hasher::new();
    for entry in walkdir::WalkDir::new(REPAIR_SOURCES).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            digest.update(&std::fs::read(path)?);
        }
    }
    println!("cargo::rustc-env=REPAIR_DIGEST={}", digest.finalize());
    Ok(())
}
