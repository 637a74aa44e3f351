//! `ptxkit exec`, on programs that GCC builds with `-foffload=nvptx-none`.

use crate::arch::{with_boards, with_stand_in};
use crate::{Project, finish};

/// Uses teams, threads, SIMD lanes, a static that the host looks up by name, and newlib.
const OPENMP: &str = r#"
#include <omp.h>
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
  static int calls = 40;
#pragma omp declare target(calls)
  char word[] = "offloading";
  long sum = 0;
#pragma omp target teams distribute parallel for simd num_teams(3) reduction(+ : sum) map(sum)
  for (int i = 1; i <= 1000; i++) sum += omp_is_initial_device() ? 0 : i;
#pragma omp target map(to : word)
  printf("%ld %d %d\n", sum, (int)strlen(word), calls += argc);
  return argc == 3 ? 7 : 0;
}
"#;

/// `step` is in the caller's frame, which every worker has to copy before the routine starts.
const OPENACC: &str = r#"
#include <openacc.h>
#include <stdio.h>
#pragma acc routine worker
__attribute__((noipa)) void fill(int *cells, const int *step) {
#pragma acc loop worker vector
  for (int i = 0; i < 256; i++) cells[i] = acc_on_device(acc_device_nvidia) ? i * *step : 0;
}
int main(int argc, char **argv) {
  int cells[256], sum = 0;
#pragma acc parallel copyout(cells) num_workers(4)
  {
    int step = 3;
    if (argc > 1) __builtin_abort();
    fill(cells, &step);
  }
  for (int i = 0; i < 256; i++) sum += cells[i];
  printf("%d\n", sum);
}
"#;

const FORTRAN: &str = "
program squares
  use openacc
  integer :: i, total = 0
  !$acc parallel loop gang vector num_gangs(4) reduction(+:total)
  do i = 1, 100
    if (acc_on_device(acc_device_nvidia)) total = total + i * i
  end do
  print '(i0)', total
end
";

/// Leaves the program as `a.out`. `line` is split at spaces.
fn built(compiler: &str, line: &str, name: &str, source: &str) -> Project {
    let project = Project::new();
    project.write(name, source);
    let mut command = project.command(compiler);
    // With a ptxas on PATH, GCC would have it check code for sm_35, which it no longer knows.
    command.args(["-O2", "-no-pie", "-foffload-options=-Wa,--no-verify", name]).args(line.split(' '));
    finish(&mut command).succeeds();
    project
}

#[test]
fn an_openmp_program_runs_on_the_device_and_keeps_its_status() {
    let project = built("gcc", "-fopenmp -foffload=nvptx-none", "a.c", OPENMP);
    assert_eq!(project.ptxkit("exec -- ./a.out").succeeds(), "500500 10 41\n");
    let finished = project.ptxkit("exec ./a.out --device gpu");
    assert_eq!((finished.status, &*finished.stdout, &*finished.stderr), (Some(7), "500500 10 43\n", ""));
    assert_eq!(project.ptxkit("exec --check -- ./a.out").succeeds(), "500500 10 41\n");

    let listing = project.ptxkit("inspect a.out");
    assert!(listing.succeeds().contains("GCC offload code"), "{}", listing.stdout);
    assert_eq!(listing.stdout.matches("kernel main$_omp_fn$").count(), 2, "{}", listing.stdout);

    // libgomp binds the main thread to one core before the driver starts.
    let mut bound = project.ptxkit_command("exec -- ./a.out");
    let log = finish(bound.env("OMP_PROC_BIND", "true").env("PTXKIT_LOG", "ptxkit_cpu=info")).stderr;
    let all_cores = format!(" {} cores", std::thread::available_parallelism().unwrap());
    assert!(log.lines().last().unwrap().contains(&all_cores), "{log}");
}

#[test]
fn an_openacc_program_runs_on_both_engines_and_a_trap_is_explained() {
    let project = built("gcc", "-fopenacc -foffload=nvptx-none", "a.c", OPENACC);
    for engine in ["interpreter", "jit"] {
        assert_eq!(
            finish(project.ptxkit_command("exec -- ./a.out").env("PTXKIT_ENGINE", engine)).succeeds(),
            "97920\n"
        );
    }
    project.ptxkit("exec -- ./a.out abort").fails(1, "kernel main$_omp_fn$0: trap");
}

#[test]
fn a_fortran_program_runs_on_the_device() {
    let project = built("gfortran", "-fopenacc -foffload=nvptx-none", "a.f90", FORTRAN);
    assert_eq!(project.ptxkit("exec -- ./a.out").succeeds(), "338350\n");
}

#[test]
fn a_program_without_device_code_does_not_fall_back_in_silence() {
    let project = built("gcc", "-fopenmp -foffload=disable", "a.c", OPENMP);
    let finished = project.ptxkit("exec -- ./a.out");
    assert_eq!(finished.succeeds(), "0 10 41\n");
    assert!(finished.stderr.contains("on a device: it holds no device code"), "{}", finished.stderr);
}

#[test]
fn what_cannot_start_gives_125_and_says_why() {
    let project = Project::new();
    project.ptxkit("exec").fails(125, "COMMAND");
    project.ptxkit("exec -- ./absent").fails(125, "cannot start ./absent");
    project.ptxkit("exec --device tpu -- true").fails(125, "`tpu`");
    let with =
        |variables: &[(&str, &str)]| finish(project.ptxkit_command("exec -- true").envs(variables.iter().copied()));
    with(&[("PTXKIT_ENGINE", "steam")]).fails(125, "`steam` is not an engine");
    with(&[("PTXKIT_CPU_DEVICES", "2"), ("CUDA_VISIBLE_DEVICES", "2")]).fails(125, "CUDA_VISIBLE_DEVICES names none");
}

#[test]
fn only_on_the_cpu_device_does_the_library_path_change() {
    let project = with_stand_in();
    let path = |boards, flags: &str| {
        finish(&mut with_boards(&project, boards, &format!("exec {flags} -- printenv LD_LIBRARY_PATH")))
    };
    assert_eq!(path(1, "").succeeds(), ".\n");
    assert!(path(1, "--device cpu").succeeds().ends_with("/lib/cpu:.\n"));
    assert!(path(0, "").succeeds().ends_with("/lib/cpu:.\n"));
    path(0, "--device gpu").fails(125, "finds no board");
}

#[test]
fn the_checker_finds_a_race_in_the_users_code_and_none_in_libgomp() {
    let source = OPENMP.replace(" reduction(+ : sum)", "");
    let finished = built("gcc", "-g -fopenmp -foffload=nvptx-none", "a.c", &source).ptxkit("exec --check -- ./a.out");
    finished.fails(66, "error[race]");
    assert!(finished.stderr.contains("a.c:11") && !finished.stderr.contains("libgomp"), "{}", finished.stderr);
}
