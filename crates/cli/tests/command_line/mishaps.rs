//! Files as people save them, signals, tight limits and long runs.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::{KERNEL_PROGRAM, Project, finish};

/// With a byte-order mark, CRLF, accents in a comment, no last newline and a NUL.
fn as_saved(text: &str) -> String {
    format!("\u{feff}// na\u{ef}ve \u{2713}\n{}\0", text.trim_end()).replace('\n', "\r\n")
}

#[test]
fn sources_ptx_and_response_files_may_be_saved_in_any_way() {
    let project = Project::new();
    project.write("k.cu", &as_saved(KERNEL_PROGRAM)).write("flags", "\u{feff}-w\r\n\"-DVALUE=(1 + 1)\"\r\nk.cu\0");
    assert_eq!(project.ptxkit("run @flags").succeeds(), "6\n");

    let clean = project.ptxkit("cc -ptx @flags -o -").succeeds().to_owned();
    let link = |text: &str| project.write("k.ptx", text).ptxkit("ld k.ptx -o -").succeeds().to_owned();
    assert_eq!(link(&as_saved(&clean)), link(&clean));
}

#[test]
fn a_signal_ends_an_endless_kernel() {
    let project = Project::new();
    let source = "__global__ void spin(volatile int *flag) { flag[0] = 1; while (!flag[1]) {} }
      int main() {
        volatile int *flag;
        cudaMallocManaged(&flag, 8);
        flag[0] = flag[1] = 0;
        spin<<<4, 64>>>(flag);
        while (!flag[0]) {}
        puts(\"spinning\"), fflush(stdout);
        cudaDeviceSynchronize();
      }";
    project.write("spin.cu", source);
    let mut child = project.ptxkit_command("run spin.cu").process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "spinning");
    kill_process_group(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn a_build_that_is_killed_or_whose_compiler_crashes_is_done_again() {
    let project = Project::new();
    let clang = ptxkit_toolchain::Clang::find().unwrap().command();
    let library_path = clang.get_envs().filter_map(|(_, value)| value).next().unwrap_or_default();
    project.write_script(
        "bin/clang",
        r#"case "$*" in *"$(cat mishap)"*) eval "$(cat action)" ;; esac
        LD_LIBRARY_PATH=$REAL_LIBRARIES exec "$REAL_CLANG" "$@""#,
    );
    project.write("k.cu", KERNEL_PROGRAM).write("temporary/not-ours", "");
    let temporaries = || Vec::from_iter(project.path("temporary").read_dir().unwrap().map(|it| it.unwrap().path()));
    let run = |mishap: &str, action: &str| {
        project.write("mishap", mishap).write("action", action);
        let mut command = project.ptxkit_command("run -DVALUE=3 k.cu");
        command.env("TMPDIR", project.path("temporary"));
        command.env("REAL_CLANG", clang.get_program()).env("REAL_LIBRARIES", library_path);
        finish(command.env("PTXKIT_CLANG", project.path("bin/clang")).env("PTXKIT_CACHE", project.path("cache")))
    };
    assert_eq!(run("library.c", "kill -KILL $PPID; exit").status, None);
    assert_eq!(temporaries().len(), 2);
    temporaries().iter().for_each(|left| File::open(left).unwrap().set_modified(UNIX_EPOCH).unwrap());
    let full = "echo 'fatal error: error in backend: IO failure on output stream: No space left on device' >&2; exit 1";
    run("library.c", full).fails(125, "clang cannot write its output: No space left on device");
    run("-fuse-ld", "kill -SEGV $$").fails(125, "linking failed (signal: 11 (SIGSEGV)");
    assert_eq!(run("nothing", "").succeeds(), "9\n");
    assert_eq!(temporaries(), [project.path("temporary/not-ours")]);
}

#[test]
fn memory_runs_out_with_an_error_and_a_long_run_takes_no_more() {
    let project = Project::new();
    project.write("endurance.cu", include_str!("../programs/endurance.cu"));
    project.ptxkit("cc endurance.cu -lcuda").succeeds();
    let mut command = project.ptxkit_command("exec -- sh -c");
    assert_eq!(finish(command.arg("ulimit -v 4000000 && exec ./a.out")).succeeds(), "ok\n");
}

#[test]
fn a_kernel_whose_registers_do_not_fit_in_memory_is_refused() {
    let project = Project::new();
    project.write("many_registers.cu", include_str!("../programs/many_registers.cu"));
    project.ptxkit("cc many_registers.cu -lcuda").succeeds();
    let finished = finish(project.ptxkit_command("exec -- sh -c").arg("ulimit -v 1200000 && exec ./a.out"));
    assert_eq!(finished.succeeds(), "CUDA_SUCCESS\nCUDA_ERROR_LAUNCH_OUT_OF_RESOURCES\n");
    assert!(finished.stderr.contains("no memory for"), "{}", finished.stderr);
}

#[test]
fn a_plug_in_can_be_closed_and_opened_again() {
    let project = Project::new();
    let host = r#"#include <dlfcn.h>
      int main(void) {
        for (int round = 0; round < 3; round++) {
          void *plug_in = dlopen("./plug-in.so", RTLD_NOW);
          if (!plug_in || ((int (*)(void))dlsym(plug_in, "work"))() || dlclose(plug_in)) return 1;
        }
      }"#;
    project.write("host.c", host).write(
        "k.cu",
        &KERNEL_PROGRAM
            .replace("int main()", "extern \"C\" int work()")
            .replace("\\n\", *cell);", "\\n\", *cell); return 0;"),
    );
    project.ptxkit("cc -DVALUE=1 -shared -fPIC k.cu -o plug-in.so").succeeds();
    finish(project.command("cc").args(["host.c", "-ldl"])).succeeds();
    assert_eq!(project.start("a.out").succeeds(), "3\n3\n3\n");
}
