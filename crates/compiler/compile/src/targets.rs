//! From the architectures that were asked for to those that clang compiles for, each with its PTX version.

use std::collections::BTreeMap;

use ptxkit_target::{Arch, CudaVersion, IsaVersion, device_triple};

use crate::device_target::DeviceTarget;
use crate::options::{ArchRequest, Options};
use crate::{Capabilities, Error, ptx_object};

/// What is known of the machine that the build runs on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Machine {
    /// The oldest board that the program will meet here. Needed only if [`Options::needs_native_board`].
    pub board: Option<Arch>,
    /// NVIDIA's driver, if the program will meet it here.
    pub driver: Option<CudaVersion>,
}

/// The targets to compile for, oldest first. There is at least one.
pub(crate) fn resolve(options: &Options, machine: Machine, clang: &Capabilities) -> Result<Vec<DeviceTarget>, Error> {
    let triple = device_triple(options.host_triple.as_deref().unwrap_or(std::env::consts::ARCH))?;
    let installed = machine.driver.map(IsaVersion::loaded_by);
    // A build that names its architectures may be for other machines too.
    let portable = installed.map_or(IsaVersion::PORTABLE, |installed| installed.min(IsaVersion::PORTABLE));
    let mut limits = BTreeMap::new();
    for request in &options.architectures {
        let (architectures, limit) = match *request {
            ArchRequest::Native if options.only_links_an_image() => {
                let newest = options.files().filter_map(ptx_object::architecture_of).max();
                (vec![clang.best_for(newest.unwrap_or(Arch::CPU_DEFAULT))?], portable)
            }
            ArchRequest::Native => (vec![native(machine, clang)?], installed.unwrap_or(portable)),
            ArchRequest::Named(board) | ArchRequest::BestFor(board) => {
                let best = clang.best_for(board)?;
                if best != board {
                    log::info!("clang has no {board}, so such a board gets the PTX for {best}");
                }
                (vec![best], portable)
            }
            ArchRequest::All => (clang.all().collect(), portable),
            ArchRequest::AllMajor => (clang.all().filter(|arch| arch.minor() == 0).collect(), portable),
        };
        for arch in architectures {
            limits.entry(arch).and_modify(|other: &mut IsaVersion| *other = limit.min(*other)).or_insert(limit);
        }
    }
    let target = |(arch, limit): (Arch, IsaVersion)| {
        let within_limit = clang.isa_versions.range(..=limit).next_back();
        // An architecture that is newer than the table is no newer than the clang that has it.
        let needed = arch.first_isa_in_llvm().or(clang.isa_versions.last().copied());
        DeviceTarget { triple, arch, isa: within_limit.copied().max(needed).unwrap_or(limit) }
    };
    if limits.len() > 1 && options.whole_program {
        return Err(Error::Usage(
            "a whole program is for one architecture; name the oldest that it must run on".into(),
        ));
    }
    if limits.len() > 1 && options.has_room_for_one_architecture() {
        return Err(Error::Usage(
            "one file of device code can be for only one architecture; name one, or leave out -o".into(),
        ));
    }
    Ok(limits.into_iter().map(target).collect())
}

fn native(machine: Machine, clang: &Capabilities) -> Result<Arch, Error> {
    let board = machine.board.unwrap_or(Arch::CPU_DEFAULT);
    let limit = machine.driver.map_or(IsaVersion::NEWEST, IsaVersion::loaded_by);
    let loadable = clang.architectures.iter().filter(|arch| arch.first_isa_in_llvm().is_some_and(|isa| isa <= limit));
    board.best_of(loadable.copied()).ok_or_else(|| clang.lacks(&format!("nothing for {board} in PTX {limit}")))
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::options::{Mode, tests::parse};

    const OLD_CLANG: &str = "sm_35 sm_61 sm_70 sm_75 sm_80 sm_86 sm_90 sm_90a ptx65 ptx70 ptx74 ptx78 ptx80 ptx85";
    const NEW_CLANG: &str = "sm_86 sm_88 sm_90 sm_120 sm_120a ptx80 ptx85 ptx87 ptx88 ptx90";

    pub fn targets_of(options: &Options) -> Vec<DeviceTarget> {
        resolve(options, Machine::default(), &Capabilities::named_in(OLD_CLANG, "clang").unwrap()).unwrap()
    }

    #[test]
    fn the_board_the_driver_and_the_compiler_each_set_a_limit() {
        for (flags, board, driver, clang, expected) in [
            ("", "sm_80", None, OLD_CLANG, "sm_80 8.0"),
            ("", "sm_86", Some(11040), OLD_CLANG, "sm_86 7.4"),
            ("", "sm_90", Some(11040), OLD_CLANG, "sm_86 7.4"),
            ("", "sm_120", Some(13000), OLD_CLANG, "sm_90 8.5"),
            ("", "sm_120", Some(12080), NEW_CLANG, "sm_120 8.7"),
            ("", "sm_88", Some(12080), NEW_CLANG, "sm_86 8.7"),
            ("-arch=sm_88", "sm_80", None, NEW_CLANG, "sm_88 9.0"),
            ("-arch=sm_75", "sm_90", Some(13000), OLD_CLANG, "sm_75 8.0"),
            ("-arch=75;90a", "sm_75", Some(10020), OLD_CLANG, "sm_75 6.5, sm_90a 8.0"),
            ("-march-map=sm_89 -march-map=sm_130", "sm_80", None, OLD_CLANG, "sm_86 8.0, sm_90 8.0"),
            ("-arch=all-major", "sm_80", None, OLD_CLANG, "sm_70 8.0, sm_80 8.0, sm_90 8.0"),
            ("-arch=80;89;100a;120f;135a", "sm_80", None, OLD_CLANG, "sm_80 8.0, sm_86 8.0, sm_90 8.0"),
            ("-arch=sm_30", "sm_80", None, OLD_CLANG, "`clang` has nothing that runs on sm_30"),
            ("", "sm_30", None, OLD_CLANG, "`clang` has nothing for sm_30"),
        ] {
            let options = parse(&format!("{flags} k.cu"), Mode::Compile).unwrap();
            let machine = Machine { board: board.parse().ok(), driver: driver.map(CudaVersion) };
            match resolve(&options, machine, &Capabilities::named_in(clang, "clang").unwrap()) {
                Ok(targets) => {
                    let described = targets.iter().map(|target| format!("{} {}", target.arch, target.isa));
                    assert_eq!(described.collect::<Vec<_>>().join(", "), expected, "{flags} on {board}");
                }
                Err(error) => assert!(error.to_string().starts_with(expected), "{flags} on {board}: {error}"),
            }
        }
    }
}
