//! The headers and runtime libraries that this program carries, and their place in the user's data folder.
//!
//! Each build of ptxkit has a folder of its own, `runtime/DIGEST`, which appears whole or not at all and never changes.
//! `include` and the libraries in `lib` link to the latest one's, for programs and build trees that outlive a folder.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use fs_err as fs;
use ptxkit_compile::Sysroot;
use ptxkit_toolchain::{Lock, replace_link};

// Defines DIGEST and FILES.
include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

const RUNTIMES: &str = "runtime";

/// Another build's folder is removed once it is this old and a new one arrives. That build would unpack it again.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Each link in the data folder, and its target in the runtime's. `libcudart.so` is the name that `-lcudart` finds.
const LASTING_LINKS: [(&str, &str); 4] = [
    ("include", "include"),
    ("lib/libcudart.so.12", "lib/libcudart.so.12"),
    ("lib/libcudart.so", "lib/libcudart.so.12"),
    ("lib/libomptarget.so.19.1", "lib/libomptarget.so.19.1"),
];

pub fn sysroot() -> anyhow::Result<Sysroot> {
    let data = ptxkit_toolchain::data_dir()?;
    ensure!(
        !data.to_string_lossy().contains(':'),
        "the data folder {} has a colon in its name, which a library path cannot hold; set XDG_DATA_HOME",
        data.display()
    );
    let sysroot = Sysroot { root: data.join(RUNTIMES).join(DIGEST), lasting_library_dir: data.join("lib") };
    if !has_every_file(&sysroot.root) || LASTING_LINKS.iter().any(|(name, _)| !data.join(name).exists()) {
        unpack(&sysroot, &data).context("cannot unpack the runtime libraries")?;
    }
    Ok(sysroot)
}

fn has_every_file(root: &Path) -> bool {
    FILES.iter().all(|(place, bytes)| root.join(place).metadata().is_ok_and(|file| file.len() == bytes.len() as u64))
}

fn unpack(sysroot: &Sysroot, data: &Path) -> io::Result<()> {
    let runtimes = &data.join(RUNTIMES);
    let lock = Lock::take(runtimes)?;
    if !has_every_file(&sysroot.root) {
        log::info!("unpacking the runtime into {}", sysroot.root.display());
        lock.replace(&sysroot.root, |stage| {
            FILES.iter().try_for_each(|(place, bytes)| {
                let file = stage.product.join(place);
                fs::create_dir_all(file.parent().unwrap_or(&stage.product))?;
                fs::write(file, bytes)
            })
        })?;
    }
    for (name, target) in LASTING_LINKS {
        replace_link(&sysroot.root.join(target), &data.join(name))?;
    }
    crate::toolkit::update_headers(data)?;

    for entry in fs::read_dir(runtimes)? {
        let entry = entry?;
        if entry.path() != sysroot.root && entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEPT_FOR) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
