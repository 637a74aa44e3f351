//! Programs under Open MPI's `mpirun`, on this machine alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Project, finish};

const PTXKIT: &str = env!("CARGO_BIN_EXE_ptxkit");
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/heat_mpi.c");

/// Runs a kernel, then prints what the device has, and the most cores that any thread of the process may use.
const SURVEY: &str = r#"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <sched.h>
__global__ void count(int *threads) { atomicAdd(threads, 1); }
int main() {
  int *threads, devices, widest = 0;
  cudaDeviceProp device;
  cudaMallocManaged(&threads, sizeof *threads);
  *threads = 0;
  count<<<16, 32>>>(threads);
  if (cudaDeviceSynchronize() || cudaGetDeviceCount(&devices) || cudaGetDeviceProperties(&device, 0)) return 1;
  DIR *tasks = opendir("/proc/self/task");
  while (dirent *task = readdir(tasks)) {
    cpu_set_t cores;
    if (!sched_getaffinity(atoi(task->d_name), sizeof cores, &cores)) widest = std::max(widest, CPU_COUNT(&cores));
  }
  printf("board %d of %d, cores %d %d, %d\n", device.pciBusID, devices, device.multiProcessorCount, widest, *threads);
}
"#;

fn mpirun(project: &Project, ranks: u32) -> Command {
    let mut command = project.command("mpirun");
    command.args(["--allow-run-as-root", "--oversubscribe", "--timeout", "300", "-n", &ranks.to_string()]);
    // Shared memory between the ranks, and loopback to mpirun.
    command.args("--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo".split(' '));
    command
}

#[test]
fn the_example_builds_with_mpicc_and_its_ranks_agree_with_theory() {
    let project = Project::new();
    let folder = Path::new(PTXKIT).parent().unwrap().display();
    let variables = [("OMPI_CC", "ptxkit cc"), ("PATH", &format!("{folder}:{}", std::env::var("PATH").unwrap()))];
    let flags = ["-O2", "-fopenmp", EXAMPLE, "-lm", "-o", "heat"];
    finish(project.command("mpicc").envs(variables).args(flags)).succeeds();
    let mut command = mpirun(&project, 3);
    command.args(["./heat", "5"]).env("PTXKIT_CPU_DEVICES", "2").env("PTXKIT_ENGINE", "interpreter");
    assert_eq!(finish(&mut command).succeeds(), "3 ranks, 5 steps: amplitude 0.998630051, expected 0.998630051\n");
}

#[test]
fn ranks_keep_to_their_cores_and_devices_and_share_one_build_and_one_compile() {
    const RANKS: u32 = 8;
    let project = Project::new();
    project.write("survey.cu", SURVEY);
    project.write_script("rank", r#"CUDA_VISIBLE_DEVICES=$OMPI_COMM_WORLD_LOCAL_RANK exec "$1" run survey.cu"#);
    let mut command = mpirun(&project, RANKS);
    command.args(["--bind-to", "hwthread:overload-allowed", "./rank", PTXKIT]);
    command.env("PTXKIT_CPU_DEVICES", RANKS.to_string()).env("PTXKIT_CACHE", project.path("cache"));
    let finished = finish(command.env("PTXKIT_ENGINE", "jit").env("PTXKIT_LOG", "1"));

    let mut lines: Vec<_> = finished.succeeds().lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter((0..RANKS).map(|rank| format!("board {rank} of 1, cores 1 1, 512"))));
    let count = |text| finished.stderr.matches(text).count() as u32;
    assert_eq!((count("is up to date"), count("running clang for")), (RANKS - 1, 1), "{}", finished.stderr);
    assert_eq!(fs::read_dir(project.path("cache/kernels")).unwrap().count(), 1, "the ranks left files behind");
}
