//! Detection, with the runtime's stand-in for NVIDIA's driver: CUDA 11.4, whose boards are sm_75 and sm_86.

use std::process::Command;

use crate::{Finished, Project, finish};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub fn with_stand_in() -> Project {
    let project = Project::new();
    let source = format!("{ROOT}/crates/runtimes/libcudart/tests/programs/stand_in.c");
    let flags = ["-shared", "-fPIC", "-I", &format!("{ROOT}/sysroot/include"), &source, "-o", "libcuda.so.1"];
    finish(project.command("cc").args(flags)).succeeds();
    project
}

pub fn with_boards(project: &Project, boards: u32, line: &str) -> Command {
    let mut command = project.ptxkit_command(line);
    command.env_remove("PTXKIT_DEVICE").env_remove("CUDA_VISIBLE_DEVICES");
    command.env("LD_LIBRARY_PATH", ".").env("STAND_IN_BOARDS", boards.to_string());
    command
}

#[test]
fn each_board_gets_a_line_and_no_clang_is_needed() {
    let project = with_stand_in();
    let arch = |boards, line, settings: &[(&str, &str)]| -> Finished {
        finish(with_boards(&project, boards, line).env("PTXKIT_CLANG", "no/clang").envs(settings.iter().copied()))
    };
    arch(0, "arch", &[]).fails(1, "driver finds no board");
    // What the toolkit's stub, which is no driver, answers.
    arch(1, "arch", &[("STAND_IN_STATUS", "34")]).fails(1, "no NVIDIA driver");
    arch(1, "arch --device auto", &[("STAND_IN_STATUS", "803")]).fails(1, "driver failed");
    assert_eq!(arch(1, "arch", &[]).succeeds(), "sm_75\n");
    assert_eq!(arch(2, "arch", &[]).succeeds(), "sm_75\nsm_86\n");

    let reversed = [("CUDA_VISIBLE_DEVICES", "1,0")];
    assert_eq!(arch(2, "arch", &reversed).succeeds(), "sm_86\nsm_75\n");
    assert_eq!(arch(2, "arch --min", &reversed).succeeds(), "sm_75\n");
    arch(2, "arch", &[("CUDA_VISIBLE_DEVICES", "")]).fails(1, "no board (CUDA_VISIBLE_DEVICES is ``)");

    let described: serde_json::Value = serde_json::from_str(arch(2, "arch --json", &[]).succeeds()).unwrap();
    let expected = serde_json::json!({
        "device": "gpu",
        "driver_version": "11.4",
        "ptx_version": "7.4",
        "boards": [{"index": 0, "name": "board 0", "arch": "sm_75"}, {"index": 1, "name": "board 1", "arch": "sm_86"}],
    });
    assert_eq!(described, expected);

    let cpu = [("PTXKIT_CPU_ARCH", "sm_61"), ("PTXKIT_CPU_DEVICES", "2")];
    assert_eq!(arch(1, "arch --device cpu", &cpu).succeeds(), "sm_61\nsm_61\n");
    assert_eq!(arch(0, "arch --device auto --min", &cpu).succeeds(), "sm_61\n");
}

#[test]
fn native_code_suits_the_oldest_board_and_the_driver() {
    let project = with_stand_in();
    project.write("k.cu", "__global__ void k(float *p) { *p = expf(*p); }");
    let finished = finish(with_boards(&project, 2, "cc -ptx k.cu -o -").env("CUDA_VISIBLE_DEVICES", "1,0"));
    assert!(finished.succeeds().contains(".version 7.4\n.target sm_75\n"), "{}", finished.stdout);
    for (boards, flag, expected) in [
        (0, "-arch=native", "sm_80, PTX 7.4"),
        (2, "-march=native", "sm_75, PTX 7.4"),
        (1, "-march-map=sm_86", "sm_86, PTX 7.4"),
    ] {
        let phases = finish(&mut with_boards(&project, boards, &format!("cc -ccc-print-phases {flag} k.cu"))).stderr;
        assert!(phases.contains(expected), "{flag}: {phases}");
    }
    assert_eq!(finish(&mut with_boards(&project, 2, "arch --map native --for clang")).succeeds(), "sm_75\n");
}

#[test]
fn a_board_is_mapped_to_what_the_tool_says_it_has() {
    let project = Project::new();
    let gcc = |machine| {
        format!(
            "case $1 in --version) echo Free Software Foundation;; -dumpmachine) echo {machine};; -dumpversion) echo 12;;
             --completion=-misa=) printf -- '-misa=sm_%s\\n' 30 35 53 70 75 80;; esac"
        )
    };
    project.write_script("bin/gcc", &gcc("x86_64-linux-gnu"));
    project.write_script("bin/x86_64-linux-gnu-accel-nvptx-none-gcc-12", &gcc("nvptx-none"));
    project.write_script("lone/gcc", &gcc("x86_64-linux-gnu"));
    project.write_script(
        "bin/ptxas",
        r#"printf "ptxas\n--gpu-name\n 'sm_75','sm_90','sm_90a',\n 'sm_100','sm_100f'\n--other\n needs sm_50\n""#,
    );
    let map = |board, tool| project.ptxkit(&format!("arch --map {board} --for {tool}"));
    for (board, tool, best) in [
        ("sm_50", "bin/gcc", "sm_35"),
        ("sm_87", "bin/gcc", "sm_80"),
        ("sm_120", "bin/gcc", "sm_80"),
        ("sm_90", "bin/ptxas", "sm_90"),
        ("sm_103", "bin/ptxas", "sm_100"),
        ("sm_90", "clang", "sm_90"),
        ("sm_90a", "clang", "sm_90a"),
        ("sm_79", "clang", "sm_75"),
    ] {
        assert_eq!(map(board, tool).succeeds().trim(), best, "{board} for {tool}");
    }
    map("sm_50", "bin/ptxas").fails(1, "nothing that runs on sm_50");
    map("sm_120", "bin/ptxas").fails(1, "nothing that runs on sm_120");
    map("sm_80", "lone/gcc").fails(1, "no nvptx offload compiler");
    map("sm_80", "absent").fails(1, "cannot start absent");
    map("80", "clang").fails(1, "not a known GPU architecture");
}

#[test]
fn the_device_triple_has_the_hosts_width() {
    let project = Project::new();
    assert_eq!(project.ptxkit("arch --triple aarch64-linux-gnu").succeeds(), "nvptx64-nvidia-cuda\n");
    assert_eq!(project.ptxkit("arch --triple i686-linux-gnu").succeeds(), "nvptx-nvidia-cuda\n");
    project.ptxkit("arch --triple z80").fails(1, "cannot tell how wide");
}
