//! `ptxkit cmake-toolchain`: a folder that looks enough like a CUDA toolkit for CMake.
//!
//! Build trees record its paths, so it has one place, and is made of links to what lasts across upgrades.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use fs_err as fs;
use ptxkit_toolchain::replace_link;

use crate::embedded;

/// CMake links `cudart_static` by default. The linker goes by a file's contents, and so takes the shared library.
const LINKS: [(&str, &str); 5] = [
    ("include", "../include"),
    ("lib64/libcudart.so", "../../lib/libcudart.so.12"),
    ("lib64/libcudart_static.a", "libcudart.so"),
    ("lib64/stubs/libcuda.so", "../../../include/../lib/cpu/libcuda.so.1"),
    ("lib", "lib64"),
];

pub fn main() -> Result<()> {
    let (sysroot, toolkit) = (embedded::sysroot()?, ptxkit_toolchain::data_dir()?.join("cuda"));
    fill(&toolkit, &sysroot.root.join("cmake")).context("cannot make the toolkit for CMake")?;
    Ok(writeln!(io::stdout(), "{}", toolkit.join("toolchain.cmake").display())?)
}

/// Each file is replaced in one step, since builds may be using the folder.
fn fill(toolkit: &Path, templates: &Path) -> io::Result<()> {
    for folder in ["bin", "lib64/stubs", "nvvm/libdevice"] {
        fs::create_dir_all(toolkit.join(folder))?;
    }
    let link = |place: &str, target: &Path| replace_link(target, &toolkit.join(place));
    link("bin/ptxkit", &std::env::current_exe()?)?;
    LINKS.into_iter().try_for_each(|(place, target)| link(place, Path::new(target)))?;

    let files = [
        ("bin/nvcc", fs::read(templates.join("nvcc"))?, 0o755),
        ("toolchain.cmake", fs::read(templates.join("toolchain.cmake"))?, 0o644),
        ("lib64/libcudadevrt.a", b"!<arch>\n".to_vec(), 0o644),
    ];
    let work = tempfile::tempdir_in(toolkit)?;
    let staged = work.path().join("file");
    // A file that is written again makes every build tree configure or link again.
    for (place, bytes, mode) in files {
        if !fs::read(toolkit.join(place)).is_ok_and(|old| old == bytes) {
            fs::write(&staged, bytes)?;
            fs::set_permissions(&staged, std::fs::Permissions::from_mode(mode))?;
            fs::rename(&staged, toolkit.join(place))?;
        }
    }
    Ok(())
}
