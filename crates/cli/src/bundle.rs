//! `ptxkit bundle`: a folder with built programs and their libraries, for a machine that has no ptxkit.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use fs_err as fs;
use object::elf::{DT_RPATH, DT_RUNPATH};
use object::{File, Object, ObjectSection};
use ptxkit_compile::{is_image, write_output};

use crate::embedded;

/// Any Linux has these, and NVIDIA's driver has to be the other machine's own.
const LEFT_TO_THE_MACHINE: [&str; 9] =
    ["ld-linux", "libc.", "libm.", "libdl.", "librt.", "libpthread.", "libgcc_s.", "libcuda.", "libnvidia-"];

const START_PROGRAM: &str = r#"#!/bin/sh
script=$(readlink -f "$0")
export LD_LIBRARY_PATH="${script%/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "${script%/*}/programs/${script##*/}" "$@"
"#;

const START_IMAGE: &str = r#"#!/bin/sh
script=$(readlink -f "$0")
exec "${script%/*}/lib/ptxkit" run "${script%/*}/programs/${script##*/}" -- "$@"
"#;

#[derive(Args)]
#[command(
    after_help = "The other machine needs the same CPU architecture, a glibc that is no older, and for a GPU NVIDIA's driver.

Example:
  ptxkit cc -arch=sm_70 saxpy.cu -o saxpy && ptxkit bundle saxpy -o app
  scp -r app gpu-machine: && ssh gpu-machine app/saxpy"
)]
pub struct Arguments {
    /// What `ptxkit cc` has built: CUDA or OpenMP programs, or whole programs' images
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<PathBuf>,
    /// The folder to make, which must be new or empty
    #[arg(short, value_name = "FOLDER")]
    output: PathBuf,
}

pub fn main(Arguments { programs, output }: Arguments) -> Result<()> {
    let is_free = !output.exists() || output.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists; name a new or empty folder", output.display());
    let output = std::path::absolute(output)?;
    let parent = output.parent().unwrap_or(&output);
    fs::create_dir_all(parent)?;
    let work = tempfile::Builder::new().prefix(".ptxkit-").tempdir_in(parent)?;
    let root = work.path().join("bundle");
    fs::create_dir_all(root.join("lib/cpu"))?;
    fs::create_dir(root.join("programs"))?;
    for program in &programs {
        add(program, &root).with_context(|| format!("cannot bundle {}", program.display()))?;
    }
    Ok(fs::rename(root, output)?)
}

fn add(program: &Path, root: &Path) -> Result<()> {
    let name = program.file_name().context("it is not a file")?;
    ensure!(!root.join(name).exists(), "the bundle has something of that name already");
    copy_code(program, &root.join("programs").join(name))?;
    let script = if is_image(program) {
        fs::copy(std::env::current_exe()?, root.join("lib/ptxkit"))?;
        START_IMAGE
    } else {
        for (name, file) in libraries_of(program)? {
            copy_code(&file, &root.join("lib").join(name))?;
        }
        fs::copy(embedded::sysroot()?.cpu_driver(), root.join("lib/cpu/libcuda.so.1"))?;
        START_PROGRAM
    };
    write_program(&root.join(name), script.as_bytes())
}

/// An ELF file's RPATH becomes a RUNPATH, so that the bundle's libraries come before this machine's folders. In those,
/// the other machine may have LLVM's own libomptarget, which would run every region on the host.
fn copy_code(from: &Path, to: &Path) -> Result<()> {
    let mut bytes = fs::read(from)?;
    let table = File::parse(&*bytes).ok().and_then(|file| file.section_by_name(".dynamic")?.file_range());
    let table = table.and_then(|(start, size)| bytes.get_mut(start as usize..)?.get_mut(..size as usize));
    for [tag, _] in table.unwrap_or_default().as_chunks_mut::<8>().0.as_chunks_mut::<2>().0 {
        if u64::from_ne_bytes(*tag) == u64::from(DT_RPATH) {
            *tag = u64::from(DT_RUNPATH).to_ne_bytes();
        }
    }
    write_program(to, &bytes)
}

fn write_program(file: &Path, bytes: &[u8]) -> Result<()> {
    Ok(write_output(file, bytes, 0o777)?)
}

/// Each name that the program or one of its libraries asks for, and the file that it finds here.
fn libraries_of(program: &Path) -> Result<Vec<(String, PathBuf)>> {
    let listing = Command::new("ldd").arg(std::path::absolute(program)?).env("LC_ALL", "C").output();
    let listing = listing.context("cannot start ldd")?;
    ensure!(listing.status.success(), "it is neither a dynamically linked program nor an image");
    let mut libraries = Vec::new();
    for line in String::from_utf8_lossy(&listing.stdout).lines().map(str::trim) {
        let Some((name, place)) = line.split_once(" => ") else {
            let path = line.rsplit_once(" (").map_or(line, |(path, _)| path);
            let is_loader = Path::new(path).file_name().is_some_and(|name| is_left(&name.to_string_lossy()));
            ensure!(!path.contains('/') || is_loader, "it names the library {path} by its path; link that with -l");
            continue;
        };
        match place.rsplit_once(" (") {
            _ if is_left(name) => {}
            Some((file, _)) => libraries.push((name.to_owned(), file.into())),
            None => bail!("its library {name} is not found; set LD_LIBRARY_PATH as you would to run it"),
        }
    }
    Ok(libraries)
}

fn is_left(library: &str) -> bool {
    LEFT_TO_THE_MACHINE.iter().any(|start| library.starts_with(start))
}
