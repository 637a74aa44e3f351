//! `ptxkit cuda-home` and `cmake-toolchain`: a folder that looks enough like a CUDA and HIP toolkit for build systems.
//!
//! Build trees record its paths, so it has one place, and is made of links to what lasts across upgrades.

mod absent;

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fs_err as fs;
use ptxkit_target::CudaVersion;
use ptxkit_toolchain::{Clang, Component, Thrust, replace_link};

use crate::embedded;

const FOLDER: &str = "cuda";

/// Archives with no members. The device's runtime, the demangler and NVTX are in the headers, and only absent libraries
/// need `culibos`.
const EMPTY_ARCHIVES: [&str; 4] = ["cudadevrt", "cufilt", "culibos", "nvToolsExt"];

/// The stand-in toolkit, in the data folder.
struct Toolkit {
    data: PathBuf,
    root: PathBuf,
}

/// Makes the toolkit, and prints its path, or that of a `file` in it.
pub fn main(file: Option<&str>) -> Result<()> {
    let (sysroot, toolkit) = (embedded::sysroot()?, Toolkit::within(ptxkit_toolchain::data_dir()?));
    toolkit.fill(&sysroot.root.join("cmake")).context("cannot make the stand-in toolkit")?;
    let path = file.map_or(toolkit.root.clone(), |file| toolkit.root.join(file));
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}

/// Brings the list of headers up to date in a toolkit that has been made, after an upgrade.
pub fn update_headers(data: &Path) -> io::Result<()> {
    let toolkit = Toolkit::within(data.to_owned());
    if toolkit.root.join(include_dir()).exists() { toolkit.link_headers() } else { Ok(()) }
}

/// Brings what comes from the toolchain up to date in a toolkit that has been made, after a `setup`.
pub fn follow_toolchain(data: &Path) -> io::Result<()> {
    let toolkit = Toolkit::within(data.to_owned());
    update_headers(data)?;
    if toolkit.root.exists() { toolkit.link_clangs_libraries() } else { Ok(()) }
}

/// Where NVIDIA's toolkit has the headers and libraries for this kind of host.
fn target_dir() -> String {
    format!("targets/{}-linux", std::env::consts::ARCH)
}

fn include_dir() -> String {
    format!("{}/include", target_dir())
}

impl Toolkit {
    fn within(data: PathBuf) -> Self {
        Self { root: data.join(FOLDER), data }
    }

    fn fill(&self, templates: &Path) -> io::Result<()> {
        fs::create_dir_all(self.root.join("nvvm/libdevice"))?;
        self.link("bin/ptxkit", std::env::current_exe()?)?;
        for script in ["nvcc", "hipcc", "hipconfig", "ptxkit-cc"] {
            self.write(&format!("bin/{script}"), &fs::read(templates.join(script))?, 0o755)?;
        }
        for file in ["hip-config.cmake", "hip-config-version.cmake"] {
            self.write(&format!("lib64/cmake/hip/{file}"), &fs::read(templates.join(file))?, 0o644)?;
        }
        self.write("toolchain.cmake", &fs::read(templates.join("toolchain.cmake"))?, 0o644)?;
        let release = format!("{}.0", CudaVersion::TOOLKIT);
        self.write("version.txt", format!("CUDA Version {release}\n").as_bytes(), 0o644)?;
        let version = serde_json::json!({ "cuda": { "name": "ptxkit", "version": release } });
        self.write("version.json", format!("{version:#}\n").as_bytes(), 0o644)?;

        self.link_headers()?;
        self.link("include", include_dir())?;
        self.link("lib", "lib64")?;
        self.link(&format!("{}/lib", target_dir()), "../../lib64")?;
        self.fill_libraries()?;
        // CMake wants this folder for its target `CUDA::sanitizer`.
        fs::create_dir_all(self.root.join("compute-sanitizer/include"))?;
        absent::elsewhere().try_for_each(|(place, script)| self.write(place, script.as_bytes(), 0o644))?;
        self.write("bin/bin2c", absent::BIN2C.as_bytes(), 0o755)
    }

    fn fill_libraries(&self) -> io::Result<()> {
        let place = |name: &str| format!("lib64/{name}");
        // CMake links `cudart_static` by default. The linker goes by a file's contents, and so takes the shared library.
        // HIP's headers call nothing else.
        for name in ["libcudart.so", "libcudart.so.12", "libcudart_static.a", "libamdhip64.so"] {
            self.link(&place(name), self.data.join("lib/libcudart.so.12"))?;
        }
        // `include` leads into the current runtime's folder.
        self.link(&place("stubs/libcuda.so"), self.data.join("include/../lib/cpu/libcuda.so.1"))?;
        for name in EMPTY_ARCHIVES {
            self.write(&place(&format!("lib{name}.a")), b"!<arch>\n", 0o644)?;
        }
        self.link_clangs_libraries()?;
        absent::libraries().try_for_each(|(name, script)| self.write(&place(&name), script.as_bytes(), 0o644))
    }

    /// The project's own compiler links, and has to take the libraries that clang compiled the CUDA sources for.
    fn link_clangs_libraries(&self) -> io::Result<()> {
        let Ok(clang) = Clang::find() else { return Ok(()) };
        // libomp serves GCC's objects too, and one program cannot have both runtimes. Debian and conda name it differently.
        let libomp = (&["libgomp.so", "libomp.so.5", "libomp.so"][..], clang.locate(Component::Libomp).ok());
        let libstdcxx = (&["libstdc++.so", "libstdc++.so.6"][..], ptxkit_compile::own_libstdcxx(&clang));
        for (names, library) in [libomp, libstdcxx] {
            for place in names.iter().map(|name| format!("lib64/{name}")) {
                match &library {
                    Some(library) => self.link(&place, library)?,
                    None if self.root.join(&place).is_symlink() => fs::remove_file(self.root.join(&place))?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// The host's compiler gets one folder of headers, so that one has a link for each of ours and of CCCL's.
    fn link_headers(&self) -> io::Result<()> {
        let cccl = Thrust::in_data_dir().ok().and_then(|thrust| thrust.include_dir());
        let mut headers = std::collections::BTreeMap::new();
        for folder in cccl.into_iter().chain([self.data.join("include")]) {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                headers.insert(entry.file_name().display().to_string(), entry.path());
            }
        }
        headers.iter().try_for_each(|(name, target)| self.link(&format!("{}/{name}", include_dir()), target))
    }

    fn link(&self, place: &str, target: impl AsRef<Path>) -> io::Result<()> {
        let (link, target) = (self.root.join(place), target.as_ref());
        if fs::read_link(&link).is_ok_and(|old| old == target) { Ok(()) } else { replace_link(target, &link) }
    }

    /// A file is replaced in one step, since builds may be using it, and only if it differs, since every build tree
    /// then configures or links again.
    fn write(&self, place: &str, bytes: &[u8], mode: u32) -> io::Result<()> {
        let file = self.root.join(place);
        if fs::read(&file).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let folder = file.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder)?;
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(bytes)?;
        fs::set_permissions(staged.path(), std::fs::Permissions::from_mode(mode))?;
        // Closed first: a script that is open for writing cannot be started.
        Ok(staged.into_temp_path().persist(file)?)
    }
}
