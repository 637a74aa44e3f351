//! Builds the runtime libraries, and lists them and the sysroot for `src/embedded.rs` to include.
//!
//! `cargo install` installs only programs, and a package cannot depend on another's shared library, so this runs a
//! second cargo.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// Each library's package, the file that cargo makes of it, and its place once unpacked.
const LIBRARIES: [(&str, &str, &str); 3] = [
    ("ptxkit-libcudart", "libcudart.so", "lib/libcudart.so.12"),
    ("ptxkit-libomptarget", "libomptarget.so", "lib/libomptarget.so.19.1"),
    ("ptxkit-libcuda", "libcuda.so", "lib/cpu/libcuda.so.1"),
];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let mut files = Vec::new();

    let built = build_libraries(&workspace, &out)?;
    for (_, file, place) in LIBRARIES {
        // A copy, since a build in another profile may replace the original at any time.
        fs::copy(built.join(file), out.join(file)).with_context(|| format!("copying {file}"))?;
        files.push((PathBuf::from(place), out.join(file)));
        watch_sources(&built.join(file).with_extension("d"))?;
    }
    watch(&workspace.join("Cargo.toml"));
    watch(&workspace.join("Cargo.lock"));

    let sysroot = workspace.join("sysroot");
    watch(&sysroot);
    for entry in walkdir::WalkDir::new(&sysroot).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(&sysroot)?.to_owned(), path));
        }
    }
    Ok(fs::write(out.join("embedded.rs"), listing(&files)?)?)
}

/// Returns the folder that holds the libraries. They are optimised in every profile: they run the kernels.
fn build_libraries(workspace: &Path, out: &Path) -> Result<PathBuf> {
    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. One folder beside the profiles serves them all.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is not in a target folder")?.join("embedded");
    let triple = env::var("TARGET")?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(workspace).args(["build", "--release", "--target", &triple, "--target-dir"]).arg(&target_dir);
    cargo.args(LIBRARIES.map(|(package, ..)| format!("--package={package}")));
    // Under clippy this names the linter, which would make each kind of build undo the other's.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    ensure!(cargo.status()?.success(), "the runtime libraries did not build");
    Ok(target_dir.join(triple).join("release"))
}

/// Reads cargo's list of a library's sources, which is one Make rule.
fn watch_sources(depfile: &Path) -> Result<()> {
    let rule = fs::read_to_string(depfile)?.replace("\\ ", "\0");
    let (_, sources) = rule.split_once(": ").context("cargo's list of sources has no rule")?;
    sources.split_whitespace().for_each(|source| watch(Path::new(&source.replace('\0', " "))));
    Ok(())
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn listing(files: &[(PathBuf, PathBuf)]) -> Result<String> {
    let mut digest = blake3::Hasher::new();
    let mut entries = String::new();
    for (place, path) in files {
        writeln!(entries, "    ({place:?}, include_bytes!({path:?})),")?;
        digest.update(format!("{place:?} {}", blake3::hash(&fs::read(path)?)).as_bytes());
    }
    let digest = &digest.finalize().to_hex()[..16];
    Ok(format!("const DIGEST: &str = {digest:?};\nconst FILES: &[(&str, &[u8])] = &[\n{entries}];\n"))
}
