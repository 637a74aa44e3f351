//! `setup` against stand-ins for clang and the package tools. `make test` begins by running the real thing.

use std::process::{Command, Stdio};

use crate::{Finished, Project, finish};

const TOOLCHAIN: &str = "data/ptxkit/toolchain/llvm-19";

/// A machine whose clang lacks lld and the OpenMP runtime.
fn machine() -> Project {
    let project = Project::new();
    project.write_script("llvm/bin/clang", "echo clang version 19.1.7");
    project.write_script(
        "tools/apt-get",
        r#"case "$*" in
          *update) echo "W: the mirror is down" >&2 ;;
          *--simulate*) echo "Inst lld-19 (1:19.1.7 Debian:12 [amd64])" ;;
          *download*) echo fetched >> "$HOME/downloads"
                      test -e "$HOME/offline" && echo "E: Failed to fetch" >&2 && exit 100
                      : > lld-19_1_amd64.deb ;;
        esac"#,
    );
    project.write_script(
        "tools/dpkg-deb",
        r#"cd "$3" && mkdir -p usr/lib/clc usr/lib/llvm-19/bin usr/lib/llvm-19/lib && cd usr/lib &&
        touch clc/nvptx64--nvidiacl.bc llvm-19/bin/ld.lld llvm-19/lib/libomptarget-nvptx-sm_80.bc"#,
    );
    add_client(&project, "pip3", "nvidia/cu13/include/cccl");
    project
}

/// A client of PyPI or conda-forge, which puts CCCL's headers in `folder` under its last argument.
fn add_client(machine: &Project, name: &str, folder: &str) {
    let script = format!(
        r#"test -e "$HOME/no-{name}" && echo "the index is down" >&2 && exit 1
        for place; do :; done
        echo {name} >> "$HOME/downloads"
        mkdir -p "$place/{folder}/thrust/system/cuda/detail" "$place/{folder}/cub" && cd "$place/{folder}" &&
        touch thrust/version.h cub/version.cuh "$HOME/cached.h" &&
        ln "$HOME/cached.h" thrust/system/cuda/detail/cdp_dispatch.h"#
    );
    machine.write_script(&format!("tools/{name}"), &script);
}

fn on(machine: &Project, line: &str) -> Command {
    let mut command = machine.ptxkit_command(line);
    command.env("HOME", machine.path("")).env("XDG_DATA_HOME", machine.path("data"));
    command.env("PATH", machine.path("tools")).env("PTXKIT_CLANG", machine.path("llvm/bin/clang"));
    command
}

#[test]
fn setup_survives_failure_leftovers_and_company_and_then_fetches_nothing() {
    let machine = machine();
    machine.write("a.c", "").write("offline", "");
    finish(&mut on(&machine, "cc a.c")).fails(1, "lld 19 is not installed; run `ptxkit setup`");

    let failed = finish(&mut on(&machine, "setup"));
    failed.fails(1, "cannot download the toolchain's packages:\nW: the mirror is down\nE: Failed to fetch");
    assert!(!machine.path(TOOLCHAIN).exists());

    std::fs::remove_file(machine.path("offline")).unwrap();
    machine.write("downloads", "").write(&format!("{TOOLCHAIN}.partial/root/left-by-a-kill"), "");
    let start = || on(&machine, "setup").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for child in [start(), start(), start()] {
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert!(finished.succeeds().contains(&format!("{TOOLCHAIN}/usr/lib/llvm-19/bin/ld.lld")));
    }
    assert!(!machine.path(TOOLCHAIN).join("left-by-a-kill").exists());
    assert!(!machine.path(&format!("{TOOLCHAIN}.partial")).exists());

    finish(&mut on(&machine, "setup")).succeeds();
    assert_eq!(machine.read("downloads"), "fetched\npip3\n");
}

#[test]
fn a_toolchain_without_thrust_works_and_gains_it_later() {
    let machine = machine();
    machine.write("no-pip3", "");
    let failed = finish(&mut on(&machine, "setup"));
    assert!(!failed.succeeds().contains("Thrust"));
    assert!(failed.stderr.contains("were not fetched:\npip3: cannot install the package:\nthe index is down"));

    add_client(&machine, "micromamba", "targets/x86_64-linux/include");
    assert!(finish(&mut on(&machine, "setup")).succeeds().contains("toolchain/cccl/include"));
    let dispatch = machine.read("data/ptxkit/toolchain/cccl/include/thrust/system/cuda/detail/cdp_dispatch.h");
    assert!(dispatch.contains("#include <ptxkit/thrust_dispatch.h>") && machine.read("cached.h").is_empty());
    assert_eq!(machine.read("downloads"), "fetched\nmicromamba\n");
}

#[test]
fn without_a_client_setup_says_how_to_get_cccl() {
    let machine = machine();
    std::fs::remove_file(machine.path("tools/pip3")).unwrap();
    let advice = finish(&mut on(&machine, "setup")).stderr;
    for part in ["neither pip nor a conda client", "nvidia-cuda-cccl", "data/ptxkit/toolchain/cccl/include a link"] {
        assert!(advice.contains(part), "{advice}");
    }
}

#[test]
fn without_apt_setup_takes_what_it_is_pointed_at_and_says_what_the_rest_would_add() {
    let machine = machine();
    std::fs::remove_file(machine.path("tools/apt-get")).unwrap();
    machine.write_script("modules/old/bin/clang", "echo clang version 14.0.6");
    machine.write_script("modules/new/bin/clang", "echo clang version 19.1.0");
    machine.write_script("modules/linker/bin/ld.lld", "echo LLD 19.1.0");
    machine.write("modules/clc/share/clc/nvptx64--nvidiacl.bc", "19.1.0nvptx64-");
    machine.write("modules/omp/lib/libomptarget-nvptx-sm_80.bc", "");
    let ptxkit = |line: &str| finish(on(&machine, line).env_remove("PTXKIT_CLANG"));

    ptxkit("setup --clang modules/old").fails(1, "it says `clang version 14.0.6`");
    ptxkit("setup --clang modules/new --openmp modules/omp").fails(1, "libomp.so is not beside it");
    ptxkit("setup --lld modules/new").fails(1, "no ld.lld is there");
    assert!(!machine.path("data/ptxkit/toolchain/chosen").exists());

    ptxkit("setup --clang modules/new").fails(1, "lld 19 is missing. It would add linking CUDA and OpenMP programs");
    let usable = ptxkit("setup --lld modules/linker --libclc modules/clc");
    assert!(usable.succeeds().contains("modules/new/bin/clang") && usable.stdout.contains("linker/bin/ld.lld"));
    assert!(usable.stderr.contains("It would add OpenMP offload") && usable.stderr.contains("no apt-get"));

    std::fs::remove_dir_all(machine.path("modules/new")).unwrap();
    ptxkit("cc -c a.c").fails(1, "modules/new/bin/clang, which `ptxkit setup` was pointed at, is gone");
    assert!(!ptxkit("setup --forget").stdout.contains("modules"));
    assert!(machine.path("modules/linker/bin/ld.lld").exists());
}
