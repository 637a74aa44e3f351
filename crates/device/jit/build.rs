//! Hashes the sources that decide what the JIT makes of a kernel, so that no other version's code is taken from the cache.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut digest = blake3::Hasher::new();
    for folder in ["src", "../opt/src", "../ir/src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                digest.update(blake3::hash(&std::fs::read(path)?).as_bytes());
            }
        }
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={}", digest.finalize().to_hex());
    Ok(())
}
