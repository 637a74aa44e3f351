//! The runtime library under host programs. What needs a CUDA compiler is in `cases/cuda`.

#[path = "../../../../device/libcuda/tests/support/mod.rs"]
mod support;

mod headers;
mod selection;
mod table;

use support::{DRIVER, Install, Printed, run};

const RUNTIME: &str = "libcudart.so.12";

/// An installation of both libraries, and `source` built as `program`.
fn build(source: &str, libraries: &[&str]) -> Install {
    let install = Install::with_driver();
    install.add("libcudart.so", RUNTIME);
    install.build(source, "program", libraries);
    install
}

fn printed_on_the_cpu(source: &str) -> Printed {
    let install = build(source, &[RUNTIME]);
    run(install.command("program", &["."]).env("PTXKIT_DEVICE", "cpu"))
}

#[test]
fn folded_stubs_and_broken_binaries_are_each_explained_once() {
    let stderr = printed_on_the_cpu("registration.cpp").stderr;
    for reason in ["`void foo<int>()` and `void foo<unsigned int>()`", "a mistake"] {
        assert_eq!(stderr.matches(reason).count(), 1, "{reason} in:\n{stderr}");
    }
}

#[test]
fn eager_loading_takes_each_binary_once_it_is_registered() {
    let install = build("loading_mode.cpp", &[RUNTIME]);
    for (mode, expected) in [("LAZY", "not loaded, then not loaded\n"), ("EAGER", "not loaded, then loaded\n")] {
        let mut command = install.command("program", &["."]);
        assert_eq!(run(command.env("PTXKIT_DEVICE", "cpu").env("CUDA_MODULE_LOADING", mode)).stdout, expected);
    }
}

#[test]
fn static_destructors_may_use_the_device_and_exit_does_not_wait_for_it() {
    let Printed { stdout, stderr } = printed_on_the_cpu("exit.cpp");
    assert_eq!((&*stdout, &*stderr), ("destructor saw 5\n", ""));
}

#[test]
fn the_runtime_follows_the_current_context_of_the_driver_that_the_program_links() {
    let install = build("contexts.cpp", &[RUNTIME, DRIVER]);
    // Not the file beside the runtime: the runtime must not load a second driver next to the program's.
    std::fs::copy(install.path(DRIVER), install.path("other/libcuda.so.1")).unwrap();
    for device in ["auto", "cpu"] {
        let mut program = install.command("program", &[".", "other"]);
        let stderr = run(program.env("PTXKIT_DEVICE", device).env("PTXKIT_CPU_DEVICES", "2")).stderr;
        assert_eq!(stderr.matches("ptxkit: ").count(), 1, "{stderr}");
    }
}

#[test]
fn a_null_stream_can_be_each_threads_own() {
    assert_eq!(printed_on_the_cpu("per_thread.cpp").stderr, "");
}

#[test]
fn devices_are_peers_and_what_is_missing_is_named_once() {
    let install = build("peers.cpp", &[RUNTIME]);
    let stderr =
        run(install.command("program", &["."]).env("PTXKIT_DEVICE", "cpu").env("PTXKIT_CPU_DEVICES", "2")).stderr;
    assert_eq!(stderr, "ptxkit: cudaDestroyExternalMemory is not supported\n");
}
