//! `setup` against stand-ins for clang and the package tools. `make test` begins by running the real thing.

use std::fs;
use std::process::{Command, Stdio};

use crate::{Finished, Project, finish};

const TOOLCHAIN: &str = "data/ptxkit/toolchain/llvm-21";

/// Shell functions that install the stand-ins for the parts of LLVM `$2` under the prefix `$1`.
const PARTS: &str = r#"
program() { mkdir -p "${1%/*}" && printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1"; }
file() { for name; do mkdir -p "${name%/*}" && touch "$name"; done; }
clang() { program "$1/bin/clang" "echo clang version $2.1.3 nvptx64"; }
lld() { program "$1/bin/ld.lld" "echo LLD $2.1.4"; }
libomp() { file "$1/lib/libomp.so" "$1/include/omp.h"; }
libcxx() { file "$1/lib/libc++.so" "$1/include/c++/v1/__config"; }
"#;

/// A machine with apt, which has LLVM 19 and 21, and with pip.
fn machine() -> Project {
    let project = Project::new();
    project.write_script(
        "tools/apt-get",
        r#"case "$*" in
          *update) echo "W: the mirror is down" >&2 ;;
          *--simulate*) for word; do case $word in clang-* | lld-*) echo "Inst $word (1 Debian:12 [amd64])" ;; esac; done ;;
          *download*) test -e "$HOME/offline" && echo "E: Failed to fetch" >&2 && exit 100
                      while [ "$1" != download ]; do shift; done; shift
                      echo "$@" >> "$HOME/downloads"
                      for package; do : > "${package}_1_amd64.deb"; done ;;
        esac"#,
    );
    project.write_script(
        "tools/apt-cache",
        r#"for package; do :; done
        test -e "$HOME/old-distribution" && exit 100
        case $package in *-19 | *-21 | *-19-dev | *-21-dev) echo "Package: $package" ;; *) exit 100 ;; esac
        case $package in libc++-*) echo "Depends: libc6, libc++1-19" ;; libomp-*) echo "Depends: libomp5-19" ;; esac"#,
    );
    let unpack = r#"name=${2##*/}; version=$(echo "$name" | grep -o '[0-9][0-9]' | head -n 1); prefix=$3/usr/lib/llvm-$version
        case $name in
          clang-*) clang "$prefix" "$version" ;;
          lld-*) lld "$prefix" "$version" ;;
          libomp-*) libomp "$prefix" ;;
          libc++-*) libcxx "$3/usr" ;;
        esac"#;
    project.write_script("tools/dpkg-deb", &format!("{PARTS}{unpack}"));
    add_client(&project, "pip3");
    project
}

fn without_apt() -> Project {
    let machine = machine();
    fs::remove_file(machine.path("tools/apt-get")).unwrap();
    machine
}

/// A client of PyPI or conda-forge, which installs into its last argument. conda-forge has LLVM 22.
fn add_client(machine: &Project, name: &str) {
    let script = format!(
        r#"{PARTS}
        for place; do :; done
        test -e "$HOME/no-{name}" && file "$place/half" && echo "the index is down" >&2 && exit 1
        for word; do
          case $word in
            clangxx*) clang "$place" 22 ;;
            lld*) lld "$place" 22 ;;
            llvm-openmp*) libomp "$place" ;;
            libcxx-devel*) libcxx "$place" ;;
            *cccl\>*) headers=$place/some/include
              file "$headers/thrust/version.h" "$headers/cub/version.cuh" "$headers/thrust/system/cuda/detail/a" "$HOME/cached.h"
              ln "$HOME/cached.h" "$headers/thrust/system/cuda/detail/cdp_dispatch.h" ;;
            *) continue ;;
          esac
          echo "{name} ${{word%%[<>]*}}" >> "$HOME/downloads"
        done"#
    );
    machine.write_script(&format!("tools/{name}"), &script);
}

/// Installs `parts` of one version of LLVM under `prefix`.
fn install(machine: &Project, prefix: &str, version: u32, parts: &str) {
    let script = format!("{PARTS} for part in {parts}; do $part {prefix} {version}; done");
    finish(machine.command("sh").args(["-c", &script])).succeeds();
}

/// The folder `module/bin` is on `PATH`, as after `module load`.
fn on(machine: &Project, line: &str) -> Command {
    let mut command = machine.ptxkit_command(line);
    command.env("HOME", machine.path("")).env("XDG_DATA_HOME", machine.path("data")).env_remove("PTXKIT_CLANG");
    command.env("PATH", std::env::join_paths(["module/bin", "tools"].map(|folder| machine.path(folder))).unwrap());
    command
}

/// Puts a clang on `PATH` that cannot serve. One that this machine really has is then not looked for.
fn with_useless_clang(machine: Project) -> Project {
    machine.write_script("module/bin/clang", "echo clang version 20.1.0 x86-64");
    machine
}

#[track_caller]
fn assert_lists(summary: &str, name: &str, file: &str) {
    let is_its_line = |line: &str| line.starts_with(&format!("{name}  ")) && line.ends_with(file);
    assert!(summary.lines().any(is_its_line), "no {name} at {file} in:\n{summary}");
}

#[test]
fn setup_survives_failure_leftovers_and_company_and_then_fetches_nothing() {
    let machine = with_useless_clang(machine());
    machine.write("a.c", "").write("offline", "");
    finish(&mut on(&machine, "cc a.c")).fails(1, "lld is not installed; run `ptxkit setup`");

    let failed = finish(&mut on(&machine, "setup"));
    failed.fails(1, "cannot download the toolchain's packages:\nW: the mirror is down\nE: Failed to fetch");
    assert!(!machine.path(TOOLCHAIN).exists());

    fs::remove_file(machine.path("offline")).unwrap();
    machine.write(&format!("{TOOLCHAIN}.partial/root/left-by-a-kill"), "");
    let start = || on(&machine, "setup").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for child in [start(), start(), start()] {
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert_lists(finished.succeeds(), "clang 21.1.3", &format!("{TOOLCHAIN}/usr/lib/llvm-21/bin/clang"));
        assert_lists(finished.succeeds(), "lld 21.1.4", &format!("{TOOLCHAIN}/usr/lib/llvm-21/bin/ld.lld"));
    }
    assert!(!machine.path(TOOLCHAIN).join("left-by-a-kill").exists());
    assert!(!machine.path(&format!("{TOOLCHAIN}.partial")).exists());

    finish(&mut on(&machine, "setup")).succeeds();
    let packages = "libomp-19-dev libomp5-19 libc++-19-dev libc++1-19 clang-21 lld-21";
    assert_eq!(machine.read("downloads"), format!("{packages}\npip3 nvidia-cuda-cccl\n"));
}

#[test]
fn apt_adds_the_parts_of_an_installed_clangs_own_version() {
    let machine = machine();
    install(&machine, "module", 19, "clang libcxx");
    assert_lists(finish(&mut on(&machine, "setup")).succeeds(), "clang 19.1.3", "module/bin/clang");
    assert!(machine.read("downloads").starts_with("libomp-19-dev libomp5-19 lld-19\n"));

    // Another clang lacks another part, and the folder keeps those of the first.
    install(&machine, "other", 19, "clang lld libomp");
    finish(&mut on(&machine, "setup --clang other")).succeeds();
    assert!(machine.read("downloads").ends_with("libomp-19-dev libomp5-19 libc++-19-dev libc++1-19 lld-19\n"));
}

#[test]
fn a_modules_clang_serves_as_it_is_and_conda_adds_what_it_lacks() {
    let machine = without_apt();
    install(&machine, "module", 20, "clang lld libomp");
    let alone = finish(&mut on(&machine, "setup"));
    assert_lists(alone.succeeds(), "clang 20.1.3", "module/bin/clang");
    assert_lists(alone.succeeds(), "libomp", "module/lib/libomp.so");
    assert!(alone.stderr.contains("libc++ is missing") && !alone.stderr.contains("nothing can be fetched"));

    add_client(&machine, "mamba");
    let completed = finish(&mut on(&machine, "setup"));
    assert_lists(completed.succeeds(), "clang 20.1.3", "module/bin/clang");
    assert_lists(completed.succeeds(), "libc++", "toolchain/conda/lib/libc++.so");
    assert_eq!(machine.read("downloads"), "pip3 nvidia-cuda-cccl\nmamba libcxx-devel\n");

    // A fetch that fails leaves the older environment.
    let machine = with_useless_clang(machine);
    machine.write("no-mamba", "");
    let failed = finish(&mut on(&machine, "setup"));
    failed.fails(1, "mamba: cannot install conda-forge's packages:\nthe index is down");
    assert_lists(&failed.stdout, "libc++", "toolchain/conda/lib/libc++.so");
    assert!(!machine.path("data/ptxkit/toolchain/conda/half").exists());
}

#[test]
fn where_apt_has_no_clang_the_first_conda_client_that_works_fetches_it() {
    let machine = with_useless_clang(machine());
    machine.write("old-distribution", "").write("no-micromamba", "");
    let failed = finish(&mut on(&machine, "setup"));
    for advice in ["NVPTX back end is missing", "apt has no clang from 19 to", "micromamba", "dnf install clang lld"] {
        failed.fails(1, advice);
    }

    ["micromamba", "conda"].iter().for_each(|name| add_client(&machine, name));
    machine.write("downloads", "");
    for _ in 0..2 {
        assert_lists(finish(&mut on(&machine, "setup")).succeeds(), "clang 22.1.3", "toolchain/conda/bin/clang");
    }
    assert_eq!(machine.read("downloads"), "conda clangxx\nconda lld\nconda llvm-openmp\nconda libcxx-devel\n");
    assert!(!machine.path("data/ptxkit/toolchain/conda/half").exists());
}

#[test]
fn a_toolchain_without_thrust_works_and_gains_it_later() {
    let machine = machine();
    install(&machine, "module", 22, "clang lld libomp libcxx");
    machine.write("no-pip3", "");
    let failed = finish(&mut on(&machine, "setup"));
    assert!(!failed.succeeds().contains("Thrust"));
    assert!(failed.stderr.contains("were not fetched:\npip3: cannot install the package:\nthe index is down"));

    fs::remove_file(machine.path("tools/pip3")).unwrap();
    let advice = finish(&mut on(&machine, "setup")).stderr;
    for part in ["neither pip nor a conda client", "nvidia-cuda-cccl", "data/ptxkit/toolchain/cccl/include a link"] {
        assert!(advice.contains(part), "{advice}");
    }

    add_client(&machine, "micromamba");
    assert!(finish(&mut on(&machine, "setup")).succeeds().contains("toolchain/cccl/include"));
    let dispatch = machine.read("data/ptxkit/toolchain/cccl/include/thrust/system/cuda/detail/cdp_dispatch.h");
    assert!(dispatch.contains("#include <ptxkit/thrust_dispatch.h>") && machine.read("cached.h").is_empty());
    assert_eq!(machine.read("downloads"), "micromamba cccl\n");
}

#[test]
fn setup_takes_what_it_is_pointed_at_and_says_what_the_rest_would_add() {
    let machine = without_apt();
    install(&machine, "modules/old", 14, "clang");
    install(&machine, "modules/new", 99, "clang");
    install(&machine, "modules/linker", 19, "lld");
    install(&machine, "modules/omp", 19, "libomp");
    let ptxkit = |line: &str| finish(&mut on(&machine, line));

    ptxkit("setup --clang modules/old").fails(1, "it is clang 14, and ptxkit needs 19 or later");
    ptxkit("setup --clang modules/new --openmp modules/linker").fails(1, "no libomp.so is there");
    ptxkit("setup --lld modules/new").fails(1, "no ld.lld is there");
    assert!(!machine.path("data/ptxkit/toolchain/chosen").exists());

    ptxkit("setup --clang modules/new").fails(1, "lld is missing. It would add linking CUDA and OpenMP programs");
    let usable = ptxkit("setup --lld modules/linker");
    assert_lists(usable.succeeds(), "clang 99.1.3", "modules/new/bin/clang");
    assert_lists(usable.succeeds(), "lld 19.1.4", "modules/linker/bin/ld.lld");
    for remark in ["It would add OpenMP", "no apt-get", "only clang 19 to"] {
        assert!(usable.stderr.contains(remark), "{}", usable.stderr);
    }
    assert_lists(ptxkit("setup --openmp modules/omp").succeeds(), "libomp", "modules/omp/lib/libomp.so");

    fs::remove_dir_all(machine.path("modules/new")).unwrap();
    ptxkit("cc -c a.c").fails(1, "modules/new/bin/clang, which `ptxkit setup` was pointed at, is gone");
    assert!(!ptxkit("setup --forget").stdout.contains("modules"));
    assert!(machine.path("modules/linker/bin/ld.lld").exists());
}

#[test]
fn what_the_first_release_set_up_still_serves() {
    let machine = without_apt();
    install(&machine, "module", 22, "clang");
    install(&machine, "data/ptxkit/toolchain/llvm-19/usr/lib/llvm-19", 19, "clang lld");
    install(&machine, "omp", 19, "libomp");
    let [file, link] = ["omp/lib", "data/ptxkit/toolchain/chosen"]
        .map(|folder| machine.path(folder).join("libomptarget-nvptx-sm_80.bc"));
    ptxkit_toolchain::replace_link(&file, &link).unwrap();

    let summary = finish(&mut on(&machine, "setup"));
    assert_lists(summary.succeeds(), "clang 19.1.3", "llvm-19/bin/clang");
    assert_lists(summary.succeeds(), "libomp", "omp/lib/libomp.so");
}
