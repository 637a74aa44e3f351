//! Debian's package tools, with their state in a folder of ours so that they need no root.
//!
//! The system's own sources, keys and proxy settings apply, so apt checks signatures as it does for any install.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fs_err as fs;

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
    /// Fetches fresh package lists into `folder`, which goes when this is dropped. One broken source does no harm.
    pub fn update(folder: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Self, Error> {
        progress(Progress::ReadingPackageLists);
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        for part in ["lists/partial", "cache/archives/partial", "packages"] {
            fs::create_dir_all(folder.join(part))?;
        }
        fs::write(folder.join("apt.conf"), CONFIGURATION)?;
        let mut apt = Self { folder: folder.to_owned(), update_messages: String::new() };
        let output = output_of(apt.tool("apt-get").arg("update"))?;
        apt.update_messages = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(apt)
    }

    pub fn update_messages(&self) -> &str {
        &self.update_messages
    }

    /// The packages that `package` depends on directly, or `None` if apt does not have it.
    pub fn dependencies_of(&self, package: &str) -> Result<Option<Vec<String>>, Error> {
        let record = output_of(self.tool("apt-cache").args(["show", "--no-all-versions", package]))?.stdout;
        Ok(dependencies_in(&String::from_utf8_lossy(&record), package))
    }

    /// `packages`, and the libraries that they need, as far as the system does not have them.
    pub fn needed_to_install(&self, packages: &[String]) -> Result<Vec<String>, Error> {
        let mut plan = self.tool("apt-get");
        plan.args(["install", "--simulate", "--no-install-recommends"]).args(packages);
        let plan = run(&mut plan, "find the toolchain's packages").map_err(|error| self.explain(error))?;
        Ok(new_packages(&plan))
    }

    /// Downloads `packages`, and returns their files.
    pub fn download(&self, packages: &[String], mut progress: impl FnMut(u8)) -> Result<Vec<PathBuf>, Error> {
        let (folder, log) = (self.folder.join("packages"), self.folder.join("download.log"));
        let mut command = self.tool("apt-get");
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

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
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

impl Drop for Apt {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).unwrap_or_else(|reason| log::warn!("{reason}"));
    }
}

pub(crate) fn unpack(archive: &Path, root: &Path) -> Result<(), Error> {
    run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(root), "unpack a package").map(drop)
}

/// Reads a package's record. apt takes a name that it lacks as a pattern, and may show another package for it.
fn dependencies_in(records: &str, package: &str) -> Option<Vec<String>> {
    let record =
        records.split("\n\n").find(|record| record.lines().any(|line| line == format!("Package: {package}")))?;
    let list = record.lines().find_map(|line| line.strip_prefix("Depends: ")).unwrap_or_default();
    Some(list.split(',').filter_map(|dependency| Some(dependency.split_whitespace().next()?.to_owned())).collect())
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
    fn a_record_gives_the_dependencies_of_its_own_package() {
        let record = "Package: libc++-22-dev\nDepends: libc++1-19, libc++abi-22-dev (= 1:22.1.8) | other\n\n";
        assert_eq!(dependencies_in(record, "libc++-22-dev").unwrap(), ["libc++1-19", "libc++abi-22-dev"]);
        assert_eq!(dependencies_in(record, "libc++-22"), None);
    }

    #[test]
    fn only_status_lines_count_as_progress() {
        assert_eq!(percent_done("dlstatus:2:41.5:Retrieving file 2 of 9"), Some(41));
        assert_eq!(percent_done("Get:1 clang-19 amd64 1:19.1.7-3 [116 kB]"), None);
    }
}
