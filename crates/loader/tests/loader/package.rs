//! The loader is copied to machines that have only NVIDIA's driver, or built there.

use std::collections::BTreeSet;
use std::process::Command;

use crate::{LOADER, finish};

#[test]
fn it_is_built_from_no_compiler_and_no_device() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--offline", "--package=ptxkit-loader", "--edges=no-dev", "--prefix=none"]);
    let tree = finish(cargo.current_dir(env!("CARGO_MANIFEST_DIR")));
    let packages = tree.stdout.lines().filter_map(|line| line.split(' ').next());
    let ours: BTreeSet<_> = packages.filter(|name| name.contains("ptxkit") || name.contains("llvm")).collect();
    assert_eq!(
        Vec::from_iter(ours),
        [
            "ptxkit-cuapi",
            "ptxkit-cuda-abi",
            "ptxkit-findings",
            "ptxkit-hostcall",
            "ptxkit-loader",
            "ptxkit-printf",
            "ptxkit-target"
        ],
        "{tree:?}"
    );
}

#[test]
fn it_needs_only_the_c_runtime() {
    let listing = finish(Command::new("ldd").arg(LOADER)).stdout;
    let libraries = listing.lines().filter_map(|line| Some(line.trim().split_once(" => ")?.0.split_once(".so")?.0));
    let needed: BTreeSet<_> = libraries.collect();
    let allowed = BTreeSet::from(["libc", "libdl", "libgcc_s", "libm", "libpthread"]);
    assert!(needed.contains("libc") && needed.is_subset(&allowed), "{listing}");
}
