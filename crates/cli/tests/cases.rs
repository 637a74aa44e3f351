//! Real programs, from source to output: the CUDA, OpenMP and whole-program cases. `cases/run` has the format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use ptxkit_link::{Input, fatbin};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const ENGINES: [&str; 2] = ["interpreter", "jit"];
const LEVELS: [&str; 2] = ["-O0", "-O2"];
/// How the flags start that a case may have for `run`, each with a value, and that `cc` does not take.
const LOADER_FLAGS: [&str; 5] = ["--threads", "--blocks", "--stack", "--heap", "--timeout"];
/// The cases that would be the first to show a false finding. `make all-cases` checks them all.
#[rustfmt::skip]
const CHECKED_ALWAYS: &[&str] = &[
    "cuda/atomics", "cuda/barrier_early_exit", "cuda/grid_sync", "cuda/shuffle_divergent", "cuda/warp_spin_lock",
    "openmp/generic_mode", "openmp/nowait_depend", "device/malloc_realloc", "device/string_math",
];

fn main() {
    let cuda_cases = programs_in("cases/cuda");
    let runs_all = env::var_os("PTXKIT_TEST_ALL").is_some();
    let mut trials = Vec::new();
    for engine in ENGINES {
        for (level, flags) in [("default", &[][..]), ("O0", &["-O0"])] {
            for case in cuda_cases.clone() {
                let is_long = match (engine, level, case.says("long").is_some()) {
                    ("interpreter", "default", _) => false,
                    ("jit", "O0", _) => true,
                    (.., is_long) => is_long,
                };
                let trial =
                    Trial::test(format!("{engine}::{level}::{}", case.name), move || case.passes(engine, flags));
                trials.push(trial.with_ignored_flag(is_long && !runs_all));
            }
        }
        for pointer in ["null", "wild", "stack", "malloc"] {
            trials.push(Trial::test(format!("{engine}::bad_pointer::{pointer}"), move || faults(engine, pointer)));
        }
    }

    for case in programs_in("cases/check") {
        trials.push(Trial::test(format!("checked::{}", case.name), move || case.is_found_out()));
    }
    for (group, kind) in [("cuda", &[][..]), ("openmp", &["-fopenmp"]), ("device", &[])] {
        for (case, level) in
            programs_in(&format!("cases/{group}")).iter().flat_map(|it| LEVELS.map(|level| (it, level)))
        {
            let is_usual = level == "-O2" && CHECKED_ALWAYS.contains(&case.name.as_str());
            let (name, case) = (format!("checked::{}::{}", &level[1..], case.name), case.clone());
            let trial = Trial::test(name, move || case.is_clean(&[kind, &[level, "--check"]].concat()));
            trials.push(trial.with_ignored_flag(!is_usual && !runs_all));
        }
    }

    let has_ptxas = env::var_os("PTXAS").is_some() || ptxas().arg("--version").output().is_ok();
    let others = programs_in("examples").into_iter().chain([Program::at(&Path::new(ROOT).join("bench/bench.cu"))]);
    for program in cuda_cases.into_iter().chain(others) {
        for flag in ["-O0", "-O3", "-g"] {
            let (name, program) = (format!("ptxas::{}::{}", &flag[1..], program.name), program.clone());
            trials.push(Trial::test(name, move || program.assembles(flag)).with_ignored_flag(!has_ptxas));
        }
    }

    // The cache has each case built once for both engines. A whole program's one thread is always interpreted.
    for (group, kind, engines) in
        [("device", "--target=nvptx64-nvidia-cuda", &["auto"][..]), ("openmp", "-fopenmp", &ENGINES)]
    {
        for level in LEVELS {
            for case in programs_in(&format!("cases/{group}")) {
                for &engine in engines {
                    let (name, case) = (format!("{engine}::{}::{}", &level[1..], case.name), case.clone());
                    let trial = Trial::test(name, move || case.passes(engine, &[kind, level]));
                    trials.push(trial.with_ignored_flag((engine, level) == ("jit", "-O0") && !runs_all));
                }
                let name = format!("ptxas::{}::{}", &level[1..], case.name);
                trials.push(
                    Trial::test(name, move || case.assembles_linked(&[kind, level])).with_ignored_flag(!has_ptxas),
                );
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A source file, or a folder of them that are built together.
#[derive(Clone)]
struct Program {
    /// Such as `cuda/atomics`.
    name: String,
    main: PathBuf,
    sources: Vec<PathBuf>,
}

fn programs_in(folder: &str) -> Vec<Program> {
    let paths = entries(&Path::new(ROOT).join(folder));
    paths.iter().filter(|path| path.is_dir() || is_source(path)).map(|path| Program::at(path)).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs_err::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["c", "cpp", "cu"].iter().any(|known| extension == *known))
}

impl Program {
    fn at(path: &Path) -> Self {
        let mut sources = if path.is_dir() { entries(path) } else { vec![path.to_owned()] };
        sources.retain(|source| is_source(source));
        let main = sources.iter().find(|source| source.file_stem().unwrap() == "main").unwrap_or(&sources[0]).clone();
        let group = path.parent().unwrap().file_name().unwrap();
        Self { name: format!("{}/{}", group.display(), path.file_stem().unwrap().display()), main, sources }
    }

    /// What follows `// KEY: ` in the main file.
    fn says(&self, key: &str) -> Option<String> {
        let prefix = format!("// {key}: ");
        fs::read_to_string(&self.main).unwrap().lines().find_map(|line| line.strip_prefix(&prefix)).map(str::to_owned)
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = ptxkit(subcommand);
        command.args(self.says("flags").unwrap_or_default().split_whitespace());
        command
    }

    fn passes(&self, engine: &str, flags: &[&str]) -> Result<(), Failed> {
        let output = self.command("run").args(flags).args(&self.sources).env("PTXKIT_ENGINE", engine).output()?;
        let status = self.says("status").map_or(Ok(0), |status| status.parse())?;
        require(output.status.code() == Some(status), &format!("exit status {status}"), &output)?;
        let expected = self.main.with_extension("out");
        if expected.exists() {
            require(output.stdout == fs::read(&expected)?, &format!("the text of {}", expected.display()), &output)
        } else {
            require(String::from_utf8_lossy(&output.stdout).lines().last() == Some("ok"), "a last line `ok`", &output)
        }
    }

    fn is_found_out(&self) -> Result<(), Failed> {
        let finding = self.says("finds").unwrap();
        let (kind, line) = finding.split_once(' ').unwrap();
        let output = self.command("run").arg("--check").args(&self.sources).output()?;
        let (report, file) = (String::from_utf8_lossy(&output.stderr), self.main.file_name().unwrap().display());
        let is_named = report.contains(&format!("error[{kind}]")) && report.contains(&format!("{file}:{line}:"));
        require(output.status.code() == Some(66) && is_named, &finding, &output)
    }

    /// A case may say which kinds of fault it `provokes` on purpose.
    fn is_clean(&self, flags: &[&str]) -> Result<(), Failed> {
        let Some(provoked) = self.says("provokes") else { return self.passes("auto", flags) };
        let output = self.command("run").args(flags).args(&self.sources).output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        let found: BTreeSet<_> = report.lines().filter_map(|it| it.strip_prefix("error[")?.split(']').next()).collect();
        require(found == provoked.split(' ').collect() && output.stdout.ends_with(b"ok\n"), &provoked, &output)
    }

    fn assembles(&self, flag: &str) -> Result<(), Failed> {
        let scratch = tempfile::tempdir()?;
        let (ptx, cubin) = (scratch.path().join("device.ptx"), scratch.path().join("device.cubin"));
        // Relocatable code may name symbols that another file defines.
        let (relocatable, unlinked) = (self.sources.len() > 1).then_some(("-rdc=true", "--compile-only")).unzip();
        for source in self.sources.iter().filter(|source| source.extension().unwrap() == "cu") {
            let output = self
                .command("cc")
                .args(relocatable)
                .args(["-ptx", "-arch=sm_80", flag, "-o"])
                .args([&ptx, source])
                .output()?;
            require(output.status.success(), "PTX", &output)?;
            let output = ptxas().args(unlinked).args(["-arch=sm_80", "-o"]).args([&cubin, &ptx]).output()?;
            require(output.status.success(), "that ptxas accepts the PTX", &output)?;
        }
        Ok(())
    }

    /// For the kinds of program whose PTX is complete only once it is linked.
    fn assembles_linked(&self, flags: &[&str]) -> Result<(), Failed> {
        let scratch = tempfile::tempdir()?;
        let [program, ptx, cubin] = ["program", "device.ptx", "device.cubin"].map(|name| scratch.path().join(name));
        let mut command = ptxkit("cc");
        let own_flags = self.says("flags").unwrap_or_default();
        let mut words = own_flags.split_whitespace();
        while let Some(word) = words.next() {
            match LOADER_FLAGS.iter().any(|flag| word.starts_with(flag)) {
                true if word.contains('=') => {}
                true => _ = words.next(),
                false => _ = command.arg(word),
            }
        }
        let output = command.args(flags).args(&self.sources).args(["-arch=sm_80", "-o"]).arg(&program).output()?;
        require(output.status.success(), "a program", &output)?;
        let linked = Input { name: &self.name, bytes: &fs::read(&program)? };
        match linked.is_elf() {
            true => fs::write(&ptx, &fatbin::read(linked.embedded()?[0].fatbin)?[0].data)?,
            false => fs::write(&ptx, linked.bytes)?,
        }
        let output = ptxas().args(["-arch=sm_80", "-O0", "-o"]).args([&cubin, &ptx]).output()?;
        require(output.status.success(), "that ptxas accepts the PTX", &output)
    }
}

/// The program itself checks the error code and its own memory.
fn faults(engine: &str, pointer: &str) -> Result<(), Failed> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/bad_pointer.cu");
    let line = fs::read_to_string(&source)?.lines().position(|line| line.ends_with("// faults")).unwrap() + 1;
    let output = ptxkit("run").arg(&source).args(["--", pointer]).env("PTXKIT_ENGINE", engine).output()?;
    require(output.status.success() && output.stdout == b"ok\n", "that the host program goes on", &output)?;
    for part in ["scribble", &format!("bad_pointer.cu:{line}")] {
        require(String::from_utf8_lossy(&output.stderr).contains(part), &format!("a message with `{part}`"), &output)?;
    }
    Ok(())
}

/// The limit turns a hang into a failure, and is far above what any case needs.
fn ptxkit(subcommand: &str) -> Command {
    let mut command = Command::new("timeout");
    command.args(["600", env!("CARGO_BIN_EXE_ptxkit"), subcommand]);
    command.env("PTXKIT_DEVICE", "cpu").env("PTXKIT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

fn ptxas() -> Command {
    Command::new(env::var_os("PTXAS").unwrap_or("ptxas".into()))
}

fn require(holds: bool, expected: &str, output: &Output) -> Result<(), Failed> {
    if holds {
        return Ok(());
    }
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Err(format!("expected {expected}\n{}\n--- stdout\n{stdout}--- stderr\n{stderr}", output.status).into())
}
