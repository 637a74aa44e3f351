//! Holds the CPU device to what an H100 gave for the probes in `recordings/`.

#[expect(dead_code, reason = "this test builds no C program")]
mod support;

use std::process::Command;

use support::{DRIVER, Install, run};

#[test]
fn the_interpreter_gives_what_the_hardware_gave() {
    replay("interpreter", "1");
}

/// Each probe costs a run of clang, so this takes a sample unless `PTXKIT_TEST_ALL` is set.
#[test]
fn the_jit_gives_what_the_hardware_gave() {
    replay("jit", if std::env::var_os("PTXKIT_TEST_ALL").is_some() { "1" } else { "23" });
}

fn replay(engine: &str, every: &str) {
    let install = Install::with_driver();
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../recordings/recorder"));
    command.env("LD_LIBRARY_PATH", install.path(DRIVER).parent().unwrap()).env("PTXKIT_ENGINE", engine);
    print!("{}", run(command.args(["replay", "--every", every])).stdout);
}
