//! When kernels are compiled, and what the log says about it.

use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

/// A built program, with a cache of its own.
struct Program(TempDir);

impl Program {
    fn build(source: &str) -> Self {
        let (folder, root) = (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let mut ptxkit = Command::new(env!("CARGO_BIN_EXE_ptxkit"));
        ptxkit.args(["cc", "-O3", "-arch=sm_80", "-o"]).args([folder.path().join("program"), root.join(source)]);
        assert!(
            ptxkit
                .env("PTXKIT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
                .status()
                .unwrap()
                .success()
        );
        Self(folder)
    }

    fn run(&self, variables: &[(&str, &str)]) -> (Output, String) {
        let mut program = Command::new(self.0.path().join("program"));
        program.env("PTXKIT_CACHE", self.0.path()).env("PTXKIT_VERIFY", "1");
        program.envs([("PTXKIT_DEVICE", "cpu"), ("PTXKIT_LOG", "debug")]);
        let output = program.env_remove("PTXKIT_ENGINE").envs(variables.iter().copied()).output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        (output, log)
    }

    fn has_cached_kernel(&self) -> bool {
        let files = fs::read_dir(self.0.path().join("kernels")).into_iter().flatten();
        files.flatten().any(|file| file.path().extension().is_some_and(|extension| extension == "so"))
    }
}

const SAXPY: &str = "examples/saxpy.cu";
const SAXPY_OUTPUT: &[u8] = b"y[999999] = 1999999\n";
const JIT: (&str, &str) = ("PTXKIT_ENGINE", "jit");
const NO_CLANG: (&str, &str) = ("PTXKIT_CLANG", "/no/such/clang");

#[test]
fn a_compiled_kernel_is_found_again_even_without_clang() {
    let program = Program::build(SAXPY);
    for (variables, message) in [([JIT], "compiled by the JIT"), ([NO_CLANG], "in the cache")] {
        let (output, log) = program.run(&variables);
        assert_eq!(output.stdout, SAXPY_OUTPUT, "{log}");
        assert!(log.contains(message) && log.contains("interpreted: 0,"), "{log}");
    }
}

#[test]
fn without_clang_auto_interprets_and_jit_says_what_is_missing() {
    let program = Program::build(SAXPY);
    let (output, log) = program.run(&[NO_CLANG]);
    assert!(output.stdout == SAXPY_OUTPUT && log.contains("compiled: 0,"), "{log}");
    let (output, log) = program.run(&[NO_CLANG, JIT]);
    assert!(!output.status.success() && log.contains("PTXKIT_CLANG"), "{log}");
}

#[test]
fn a_hot_kernel_reaches_the_cache_in_the_background() {
    let program = Program::build(SAXPY);
    // The program exits long before clang does.
    let is_cached = (0..600).any(|_| {
        let (output, log) = program.run(&[]);
        assert_eq!(output.stdout, SAXPY_OUTPUT, "{log}");
        thread::sleep(Duration::from_millis(500));
        program.has_cached_kernel()
    });
    assert!(is_cached, "nothing reached the cache");
    assert!(program.run(&[]).1.contains("interpreted: 0,"));
}

#[test]
fn every_kernel_of_the_benchmark_is_right_and_runs_wholly_in_compiled_code() {
    let (output, log) = Program::build("bench/bench.cu").run(&[JIT]);
    let results = String::from_utf8(output.stdout).unwrap();
    assert_eq!(results.lines().filter(|line| line.ends_with(" ok")).count(), 12, "{results}");
    let launches: Vec<&str> = log.lines().filter(|line| line.contains("Report")).collect();
    assert!(launches.len() >= 12, "{log}");
    assert!(launches.iter().all(|line| line.contains("interpreted: 0,") && line.contains("deoptimised: 0 ")), "{log}");
}
