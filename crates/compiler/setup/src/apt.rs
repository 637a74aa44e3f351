//! Debian's package tools, with their state in a folder of ours so that they need no root.
//!
//! The system's own sources, keys and proxy settings apply, so apt checks signatures as it does for any install.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fs_err as fs;
use ptxkit_toolchain::{Component, LLVM_VERSION};

use crate::survey::Survey;
use crate::{Error, Progress, cannot_start, output_of, run};

/// The system's hooks and extra indexes serve the system's own lists, not ours.
const CONFIGURATION: &str = r#"
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Acquire::Languages "none";
Acquire::Retries "3";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
Acquire::IndexTargets::deb::DEP-11-icons-small::DefaultEnabled "false";
Acquire::IndexTargets::deb::DEP-11-icons::DefaultEnabled "false";
Acquire::IndexTargets::deb::Contents-deb::DefaultEnabled "false";
Dir::Cache::pkgcache "pkgcache.bin";
"#;

/// Dependencies of clang's package that compiling C, C++ and CUDA never touches.
const UNUSED_PREFIXES: [&str; 4] = ["libobjc", "libgc1", "libclang1-", "llvm-"];

pub(crate) struct Apt {
    folder: PathBuf,
    /// What went wrong while updating. It matters only if a package then cannot be found.
    update_messages: String,
}

impl Apt {
    /// Fetches fresh package lists into `folder`. One broken source among several does no harm.
    pub fn update(folder: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Self, Error> {
        if ptxkit_toolchain::on_path("apt-get").is_empty() {
            return Err(Error::NoApt);
        }
        progress(Progress::ReadingPackageLists);
        for part in ["lists/partial", "cache/archives/partial", "packages"] {
            fs::create_dir_all(folder.join(part))?;
        }
        fs::write(folder.join("apt.conf"), CONFIGURATION)?;
        let mut apt = Self { folder: folder.to_owned(), update_messages: String::new() };
        let output = output_of(apt.apt_get().arg("update"))?;
        apt.update_messages = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(apt)
    }

    /// The packages that supply what is `lacking`, with the libraries they need and the system does not have.
    pub fn packages_for(&self, lacking: &Survey) -> Result<Vec<String>, Error> {
        let clang = format!("clang-{LLVM_VERSION}");
        let (mut with_dependencies, mut packages) = (Vec::new(), Vec::new());
        for component in &lacking.missing {
            match component {
                Component::Clang => with_dependencies.push(clang.clone()),
                Component::Lld => with_dependencies.push(format!("lld-{LLVM_VERSION}")),
                Component::Libclc => packages.push(format!("libclc-{LLVM_VERSION}")),
                Component::OpenMpRuntime => {
                    packages.extend([format!("libomp-{LLVM_VERSION}-dev"), format!("libomp5-{LLVM_VERSION}")]);
                }
            }
        }
        if !lacking.has_cxx_headers {
            // The headers come as a dependency of clang, in the version that the distribution pairs it with.
            with_dependencies.push(clang);
        }
        let mut plan = self.apt_get();
        plan.args(["install", "--simulate", "--no-install-recommends"]).args(&with_dependencies);
        let plan = run(&mut plan, "find the toolchain's packages").map_err(|error| self.explain(error))?;
        packages.extend(new_packages(&plan));
        Ok(packages)
    }

    /// Downloads `packages`, and returns their files.
    pub fn download(&self, packages: &[String], mut progress: impl FnMut(u8)) -> Result<Vec<PathBuf>, Error> {
        let (folder, log) = (self.folder.join("packages"), self.folder.join("download.log"));
        let mut command = self.apt_get();
        command.args(["-o", "APT::Status-Fd=1", "download"]).args(packages).current_dir(&folder);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(fs::File::create(&log)?.into_file());
        let mut child = command.spawn().map_err(|cause| cannot_start(&command, cause))?;
        progress(0);
        let lines = child.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
        lines.filter_map(|line| percent_done(&line)).for_each(progress);
        if !child.wait()?.success() {
            let messages = fs::read_to_string(log)?;
            return Err(self.explain(Error::Failed { task: "download the toolchain's packages", messages }));
        }
        let mut archives = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, Error>>()?;
        archives.sort();
        Ok(archives)
    }

    fn apt_get(&self) -> Command {
        let mut command = Command::new("apt-get");
        command.env("LC_ALL", "C").arg("-q").arg("-c").arg(self.folder.join("apt.conf"));
        for (option, part) in [("Dir::State::Lists=", "lists"), ("Dir::Cache=", "cache")] {
            command.arg("-o").arg(OsString::from_iter([option.into(), self.folder.join(part).into_os_string()]));
        }
        command
    }

    fn explain(&self, error: Error) -> Error {
        match error {
            Error::Failed { task, messages } => {
                Error::Failed { task, messages: self.update_messages.clone() + &messages }
            }
            other => other,
        }
    }
}

pub(crate) fn unpack(archive: &Path, root: &Path) -> Result<(), Error> {
    run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(root), "unpack a package").map(drop)
}

/// Reads a simulated install. Upgrades, whose lines give the installed version in brackets, are left to the system.
fn new_packages(plan: &str) -> Vec<String> {
    let mut packages: Vec<String> = plan
        .lines()
        .filter_map(|line| line.strip_prefix("Inst ")?.split_once(' '))
        .filter(|(name, rest)| !rest.starts_with('[') && !UNUSED_PREFIXES.iter().any(|unused| name.starts_with(unused)))
        .map(|(name, _)| name.to_owned())
        .collect();
    // clang wants GCC's C++ library and start-up files in one folder.
    let gcc_version = packages.iter().find_map(|name| name.strip_prefix("libstdc++-")?.strip_suffix("-dev"));
    packages.extend(gcc_version.map(|version| format!("libgcc-{version}-dev")));
    packages.sort();
    packages.dedup();
    packages
}

/// Reads a status line such as `dlstatus:2:41.5:Retrieving file 2 of 9`.
fn percent_done(line: &str) -> Option<u8> {
    let percent: f32 = line.strip_prefix("dlstatus:")?.split(':').nth(1)?.parse().ok()?;
    Some(percent as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_gives_the_new_packages_that_are_used() {
        let plan = "NOTE: This is only a simulation!\n\
            Inst libc6 [2.36-9] (2.36-9+deb12u1 Debian:12/stable [amd64])\n\
            Inst libz3-4 (4.8.12-3.1 Debian:12/stable [amd64])\n\
            Inst libobjc4 (12.2.0-14 Debian:12/stable [amd64])\n\
            Inst libstdc++-12-dev (12.2.0-14 Debian:12/stable [amd64])\n\
            Inst clang-19 (1:19.1.7-3 Debian:12/stable [amd64])\n\
            Conf clang-19 (1:19.1.7-3 Debian:12/stable [amd64])\n";
        assert_eq!(new_packages(plan), ["clang-19", "libgcc-12-dev", "libstdc++-12-dev", "libz3-4"]);
    }

    #[test]
    fn only_status_lines_count_as_progress() {
        assert_eq!(percent_done("dlstatus:2:41.5:Retrieving file 2 of 9"), Some(41));
        assert_eq!(percent_done("Get:1 clang-19 amd64 1:19.1.7-3 [116 kB]"), None);
    }
}
