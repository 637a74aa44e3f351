//! Real programs, from source to output: the CUDA, HIP, OpenMP and whole-program cases. `cases/run --help` has the format.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use ptxkit_cases::{Case, Group, SECONDS, ptxas, time_limited};
use ptxkit_link::{Input, fatbin};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const ENGINES: [&str; 2] = ["interpreter", "jit"];
const LEVELS: [&str; 2] = ["-O0", "-O2"];
/// The cases that would be the first to show a false finding. `make all-cases` checks them all.
#[rustfmt::skip]
const CHECKED_ALWAYS: &[&str] = &[
    "cuda/atomics", "cuda/barrier_early_exit", "cuda/grid_sync", "cuda/shuffle_divergent", "cuda/warp_spin_lock",
    "openmp/generic_mode", "openmp/nowait_depend", "device/malloc_realloc", "device/string_math",
    "openmp/unified_storage",
    "cuda/driver_mappings_and_values", "cuda/graph_conditions", "cuda/nested_launch_forms", "hip/kernel_language",
];

fn main() {
    let cuda_cases = [cases_in("cases/cuda"), cases_in("cases/hip")].concat();
    let runs_all = env::var_os("PTXKIT_TEST_ALL").is_some();
    let mut trials = Vec::new();
    for engine in ENGINES {
        for (level, flags) in [("default", &[][..]), ("O0", &["-O0"])] {
            for case in cuda_cases.clone() {
                let is_long = match (engine, level, case.expected.header.is_long) {
                    ("interpreter", "default", _) => false,
                    ("jit", "O0", _) => true,
                    (.., is_long) => is_long,
                };
                let trial =
                    Trial::test(format!("{engine}::{level}::{}", case.name), move || passes(&case, engine, flags));
                trials.push(trial.with_ignored_flag(is_long && !runs_all));
            }
        }
        for pointer in ["null", "wild", "stack", "malloc"] {
            trials.push(Trial::test(format!("{engine}::bad_pointer::{pointer}"), move || faults(engine, pointer)));
        }
    }

    for case in cases_in("cases/check") {
        trials.push(Trial::test(format!("checked::{}", case.name), move || passes(&case, "auto", &[])));
    }
    let all = ["cases/cuda", "cases/hip", "cases/openmp", "cases/device"].into_iter().flat_map(cases_in);
    for case in all.filter(|case| !case.expected.header.is_unchecked) {
        for level in LEVELS {
            let is_usual = level == "-O2" && CHECKED_ALWAYS.contains(&case.name.as_str());
            let (name, case) = (format!("checked::{}::{}", &level[1..], case.name), case.clone());
            let trial = Trial::test(name, move || passes(&case, "auto", &[level, "--check"]));
            trials.push(trial.with_ignored_flag(!is_usual && !runs_all));
        }
    }

    let others = cases_in("examples").into_iter().chain([Case::at(&Path::new(ROOT).join("bench/bench.cu")).unwrap()]);
    for program in cuda_cases.into_iter().chain(others) {
        for flag in ["-O0", "-O3", "-g"] {
            let (name, program) = (format!("ptxas::{}::{}", &flag[1..], program.name), program.clone());
            let is_long = program.expected.header.is_long || (flag == "-g" && program.group.is_some());
            let trial = Trial::test(name, move || assembles(&program, flag));
            trials.push(trial.with_ignored_flag(is_long && !runs_all));
        }
    }

    // The cache has each case built once for both engines.
    for (folder, engines) in [("cases/device", ["auto", "jit"]), ("cases/openmp", ENGINES)] {
        for level in LEVELS {
            for case in cases_in(folder) {
                for engine in engines {
                    let (name, case) = (format!("{engine}::{}::{}", &level[1..], case.name), case.clone());
                    let trial = Trial::test(name, move || passes(&case, engine, &[level]));
                    trials.push(trial.with_ignored_flag((engine, level) == ("jit", "-O0") && !runs_all));
                }
                let name = format!("ptxas::{}::{}", &level[1..], case.name);
                trials.push(Trial::test(name, move || assembles_linked(&case, level)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn cases_in(folder: &str) -> Vec<Case> {
    Case::all_in(&Path::new(ROOT).join(folder)).unwrap()
}

fn passes(case: &Case, engine: &str, flags: &[&str]) -> Result<(), Failed> {
    let is_compiled = engine == "jit";
    let mut command = ptxkit();
    command.args(case.run_arguments(flags)).env("PTXKIT_ENGINE", engine);
    let output = command.envs(is_compiled.then_some(("PTXKIT_LOG", "info"))).output()?;
    let flags = case.compiler_flags(flags);
    case.expected.judge(&output, &flags).map_err(|problem| failure(problem, &output))?;
    let is_declined = String::from_utf8_lossy(&output.stderr).contains("the JIT declines it");
    require(!is_declined, "that the JIT takes every kernel", &output)
}

fn assembles(case: &Case, flag: &str) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let (ptx, cubin) = (scratch.path().join("device.ptx"), scratch.path().join("device.cubin"));
    // Relocatable code may name symbols that another file defines.
    let flags = case.compiler_flags(&["-ptx", flag]);
    let is_relocatable = case.sources.len() > 1 || flags.contains(&"-rdc=true");
    let (relocatable, unlinked) = is_relocatable.then_some(("-rdc=true", "--compile-only")).unzip();
    let has_kernels = |source: &&PathBuf| source.extension().unwrap() == "cu" || case.group == Some(Group::Hip);
    for source in case.sources.iter().filter(has_kernels) {
        let mut compiler = ptxkit();
        compiler.env("PTXKIT_ARCH", "sm_80").arg("cc").args(&flags).args(relocatable);
        let output = compiler.arg("-o").args([&ptx, source]).output()?;
        require(output.status.success(), "PTX", &output)?;
        let output = Command::new(ptxas()).args(unlinked).args(["-arch=sm_80", "-o"]).args([&cubin, &ptx]).output()?;
        require(output.status.success(), "that ptxas accepts the PTX", &output)?;
    }
    Ok(())
}

/// Like [`assembles`], for the kinds of program whose PTX is complete only once it is linked.
fn assembles_linked(case: &Case, level: &str) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let [program, ptx, cubin] = ["program", "device.ptx", "device.cubin"].map(|name| scratch.path().join(name));
    let flags = case.compiler_flags(&[level, "-arch=sm_80"]);
    let output = ptxkit().arg("cc").args(flags).args(&case.sources).arg("-o").arg(&program).output()?;
    require(output.status.success(), "a program", &output)?;
    let linked = Input { name: &case.name, bytes: &fs::read(&program)? };
    match linked.is_elf() {
        true => fs::write(&ptx, &fatbin::read(linked.embedded()?[0].fatbin)?[0].data)?,
        false => fs::write(&ptx, linked.bytes)?,
    }
    let output = Command::new(ptxas()).args(["-arch=sm_80", "-O0", "-o"]).args([&cubin, &ptx]).output()?;
    require(output.status.success(), "that ptxas accepts the PTX", &output)
}

/// The program itself checks the error code and its own memory.
fn faults(engine: &str, pointer: &str) -> Result<(), Failed> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/bad_pointer.cu");
    let line = fs::read_to_string(&source)?.lines().position(|line| line.ends_with("// faults")).unwrap() + 1;
    let output = ptxkit().arg("run").arg(&source).args(["--", pointer]).env("PTXKIT_ENGINE", engine).output()?;
    require(output.status.success() && output.stdout == b"ok\n", "that the host program goes on", &output)?;
    for part in ["scribble", &format!("bad_pointer.cu:{line}")] {
        require(String::from_utf8_lossy(&output.stderr).contains(part), &format!("a message with `{part}`"), &output)?;
    }
    Ok(())
}

fn ptxkit() -> Command {
    let mut command = time_limited(env!("CARGO_BIN_EXE_ptxkit"), SECONDS);
    // A case may build a library for itself.
    command.env("PTXKIT", env!("CARGO_BIN_EXE_ptxkit"));
    command.env("PTXKIT_DEVICE", "cpu").env("PTXKIT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

fn require(holds: bool, expected: &str, output: &Output) -> Result<(), Failed> {
    if holds { Ok(()) } else { Err(failure(format!("expected {expected}"), output)) }
}

fn failure(problem: impl std::fmt::Display, output: &Output) -> Failed {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    format!("{problem}\n{}\n--- stdout\n{stdout}--- stderr\n{stderr}", output.status).into()
}
