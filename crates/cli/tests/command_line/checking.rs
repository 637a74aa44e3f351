//! `--check`. Each program in tests/faults has scenarios with a corrected twin, and a snapshot of their reports, which
//! `UPDATE_EXPECT=1` rewrites.

use std::path::Path;

use serde_json::Value;

use crate::{Project, finish};

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults");

const RACY_TICKETS: &str = r#"
#include <cstdio>
__global__ void queue(int *order) { if (threadIdx.x % 32 == 0) order[1 + atomicAdd(order, 1)] = blockIdx.x * 4 + threadIdx.x / 32; }
__global__ void clash(int *cell) { *cell = threadIdx.x; }
int main(int count, char **) {
  int *order;
  cudaMallocManaged(&order, 17 * sizeof(int));
  queue<<<4, 128>>>(order);
  cudaDeviceSynchronize();
  for (int i = 1; i <= 16; i++) printf("%d ", order[i]);
  if (count > 1) clash<<<1, 2>>>(order);
}
"#;

/// It leaves itself 128 MiB more address space, and touches bytes whose shadow would take 256 MiB.
const SPARSE_BYTES: &str = r#"
#include <cstdio>
#include <sys/resource.h>
#include <unistd.h>
__global__ void mark(char *bytes) { bytes[(blockIdx.x * blockDim.x + threadIdx.x) * 4096] = 1; }
int main() {
  char *bytes;
  cudaMalloc(&bytes, 32 << 20);
  mark<<<1, 32>>>(bytes);
  cudaDeviceSynchronize();
  rlim_t pages;
  if (fscanf(fopen("/proc/self/statm", "r"), "%lu", &pages) != 1) return 1;
  rlimit limit = {pages * getpagesize() + (128 << 20), RLIM_INFINITY};
  if (setrlimit(RLIMIT_AS, &limit)) return 1;
  mark<<<256, 32>>>(bytes);
  printf("%d\n", cudaDeviceSynchronize());
}
"#;

fn matches_snapshot(name: &str) {
    let (project, read) = (Project::new(), |name: &str| std::fs::read_to_string(Path::new(FAULTS).join(name)).unwrap());
    let source = read(name);
    project.write(name, &source).write("scenario.h", &read("scenario.h"));
    let flags = source.lines().find_map(|line| line.strip_prefix("// flags: ")).unwrap_or_default();
    let mut reports = String::new();
    for scenario in source.split("SCENARIO(").skip(1).map(|rest| rest.split(')').next().unwrap()) {
        let line =
            format!("run --check{} {flags} {name} -- {scenario}", if scenario == "leak" { "=leaks" } else { "" });
        let faulty = project.ptxkit(&line);
        assert_eq!(
            faulty.status,
            Some(if scenario.starts_with("warning") { 0 } else { 66 }),
            "{line}: {}",
            faulty.stderr
        );
        // What the device says of a fault that ends a kernel has addresses, and tests of its own.
        let report = faulty.stderr.split("\nptxkit: ").next().unwrap();
        reports += &format!("# {scenario}\n{}\n\n", report.trim_end());
        let twin = project.ptxkit(&format!("{line} fixed"));
        assert_eq!((twin.status, twin.stderr.as_str()), (Some(0), ""), "{line} fixed");
    }
    expect_test::expect_file![Path::new(FAULTS).join(name).with_extension("txt")].assert_eq(&reports);
}

#[test]
fn blocks_on_several_cores_are_checked_against_each_other() {
    let project = Project::new();
    project.write("many_blocks.cu", include_str!("../programs/many_blocks.cu"));
    for (mode, status, parts) in [
        ("none", 0, &[][..]),
        ("unwritten", 66, &["error[uninitialized]", "(113,0,0) of block (95,0,0)", "found 1 error"]),
        ("stream", 66, &["race between streams"]),
        ("race", 66, &["two blocks", "(5,0,0) of block (511,0,0)", "(3,0,0) of block (0,0,0)", "found 1 error"]),
        ("flags", 0, &["warning[race]", "happened 65408 times"]),
        ("update", 66, &["error[race]"]),
        ("overrun", 66, &["error[out-of-bounds]", "happened 65536 times", "found 1 error"]),
    ] {
        let run = project.ptxkit(&format!("run --check many_blocks.cu -- {mode}"));
        let has_all = parts.iter().all(|part| run.stderr.contains(part)) && run.stderr.is_empty() == parts.is_empty();
        assert!(has_all && run.status == Some(status), "{mode}: {:?}\n{}", run.status, run.stderr);
    }
    let replay = || project.ptxkit("run --check --seed 7 many_blocks.cu -- flags").stderr;
    assert_eq!(replay(), replay());
}

#[test]
fn bounds_and_alignment() {
    matches_snapshot("bounds.cu");
}

#[test]
fn freed_unwritten_and_leaked_memory_and_the_hosts_accesses() {
    matches_snapshot("lifetimes.cu");
}

#[test]
fn races() {
    matches_snapshot("races.cu");
}

#[test]
fn order_among_streams() {
    matches_snapshot("streams.cu");
}

#[test]
fn asynchronous_copies() {
    matches_snapshot("copies.cu");
}

#[test]
fn traps_and_refused_launches() {
    matches_snapshot("endings.cu");
}

#[test]
fn barriers_and_deadlocks() {
    matches_snapshot("waits.cu");
}

#[test]
fn openmp() {
    matches_snapshot("offload.c");
}

#[test]
fn whole_programs() {
    matches_snapshot("whole.c");
}

#[test]
fn an_ordinary_build_is_checked_through_exec_or_the_environment() {
    let project = Project::new();
    project.write("tickets.cu", RACY_TICKETS).ptxkit("cc tickets.cu -o tickets").succeeds();
    let by_variable = |kinds| finish(project.command(project.path("tickets")).arg("clash").env("PTXKIT_CHECK", kinds));
    by_variable("1").fails(66, "tickets.cu:4:");
    by_variable("out-of-bounds").succeeds();
    assert!(by_variable("rice").stderr.contains("`rice` is no check"));

    // The script hides the statuses, and the findings count all the same.
    project.write_script("suite", "./tickets clash; ./tickets; ./tickets clash; true");
    project.ptxkit("exec --check-json found.json -- ./suite").fails(66, "error[race]");
    let found: Value = serde_json::from_str(&project.read("found.json")).unwrap();
    let summary = |it: &Value| format!("{} {} {} {}", it["kind"], it["file"], it["line"], it["kernel"]);
    assert_eq!(found["version"], 1);
    assert_eq!(
        Vec::from_iter(found["findings"].as_array().unwrap().iter().map(summary)),
        [r#""race" "tickets.cu" 4 "clash(int*)""#; 2]
    );
    project.ptxkit("exec --check-json found.json -- ./tickets").succeeds();
    assert!(project.read("found.json").contains(r#""findings": []"#));

    let order = |seed| project.ptxkit(&format!("exec --check --seed {seed} -- ./tickets")).succeeds().to_owned();
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn suppressions_hide_the_findings_that_they_name() {
    let project = Project::new();
    project.write("tickets.cu", RACY_TICKETS).ptxkit("cc tickets.cu -o tickets").succeeds();
    let with = |rules: &str| {
        project.write("rules", rules).ptxkit("exec --check-json found.json --suppressions rules -- ./tickets clash")
    };
    for rules in ["race:queue\nbarrier:clash\n", "race:tickets.cu:3\n"] {
        with(rules).fails(66, "error[race]");
    }
    for rules in ["\u{feff}# Not ours\r\nrace:cl*(int\r\n", "*:tickets.cu:4"] {
        let run = with(rules);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
        assert!(project.read("found.json").contains(r#""findings": []"#));
    }
    let mut by_variable = project.command(project.path("tickets"));
    finish(by_variable.arg("clash").env("PTXKIT_CHECK", "1").env("PTXKIT_CHECK_SUPPRESSIONS", "rules")).succeeds();

    with("# Theirs\nrice:clash").fails(125, "rules:2: `rice` is no kind of finding");
    project.ptxkit("exec --check --suppressions missing -- true").fails(125, "cannot read the suppressions in missing");
    project.ptxkit("exec --suppressions rules -- true").fails(125, "add --check");
}

#[test]
fn a_host_that_is_short_of_memory_is_told_and_goes_on() {
    let project = Project::new();
    project.write("sparse.cu", SPARSE_BYTES).ptxkit("cc sparse.cu -o sparse").succeeds();
    let run = finish(project.command(project.path("sparse")).env("PTXKIT_CHECK", "1"));
    assert_eq!(run.succeeds(), "0\n");
    assert!(run.stderr.contains("the checker is short of memory"), "{}", run.stderr);
}

#[test]
fn a_check_that_cannot_be_made_says_so() {
    let project = Project::new();
    project.ptxkit("exec --check -- true").fails(0, "nothing was checked");
    project.ptxkit("exec --check --device gpu -- true").fails(125, "only the CPU device can check");
    project.ptxkit("exec --check=rice -- true").fails(125, "`rice` is no check");
    project.ptxkit("exec --seed 1 -- true").fails(125, "add --check");
    project.ptxkit("exec --check-json no/such/folder -- true").fails(125, "no/such/folder");
}
