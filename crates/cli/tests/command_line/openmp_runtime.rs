//! What libomptarget says, and the variables that it heeds. `cases/openmp` has what it computes.

use std::path::{Path, PathBuf};

use ptxkit_findings::FOUND;

use super::{Finished, Project, finish};

const PROGRAM: &str = include_str!("../programs/offload.c");

/// One build serves all of these, as it takes far longer than they do.
#[test]
fn messages_and_variables() {
    let project = Project::new();
    project.write("offload.c", PROGRAM).ptxkit("cc -fopenmp -O1 offload.c -o offload").succeeds();
    let run = |action: &str, variables: &str| {
        let variables = variables.split_whitespace().map(|setting| setting.split_once('=').unwrap());
        finish(project.command(project.path("offload")).arg(action).env("PTXKIT_ENGINE", "interpreter").envs(variables))
    };
    errors_name_the_variable_and_the_line(&run);
    only_the_user_sends_a_region_to_the_host(&run);
    variables_shape_the_launch(&run);
    each_bit_has_its_lines(&run);
    only_a_pool_hides_the_ends_of_a_mapping(&run);
}

type Run<'a> = &'a dyn Fn(&str, &str) -> Finished;

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cases/openmp").join(name)
}

/// Of the line that ends in this comment.
fn place(comment: &str) -> String {
    format!("offload.c:{}:", PROGRAM.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() + 1)
}

fn errors_name_the_variable_and_the_line(run: Run) {
    for (action, message) in [
        ("extend", "`cells[2:6]` is only partly present, as `cells[0:4]`: explicit extension not allowed"),
        ("overrun", "`cells[0:5]` is only partly present"),
        ("absent", "`cells` is not present: device mapping required by 'present' map type modifier"),
        ("null", "cannot map `nothing[0:4]`: its pointer is null"),
        ("negative", "`cells[0:-count]` has a length of -8 bytes"),
        ("stride", "cannot update `cells[0:2:count]`: clang drops the stride"),
        ("subscript", "cannot update `cube[1][0:2][0:2]`: clang loses the place"),
        ("beside", "cannot update `grid[0:2][0:2]`: clang loses a non-contiguous section that stands beside"),
        ("unmapped", "what `pointer` points to is not mapped"),
    ] {
        let failed = run(action, "");
        failed.fails(1, message);
        failed.fails(1, &format!("ptxkit: error: {}", place(action)));
        assert_eq!(failed.stdout, "started\n", "{action}");
    }
    assert_eq!(run("accessible", "").succeeds(), "started\n0\n");
    run("fork", "").fails(1, "a child of fork() cannot use the device");
    run("shape", "LIBOMPTARGET_STACK_SIZE=99999999").fails(1, "it refuses LIBOMPTARGET_STACK_SIZE=99999999");
    run("shape", "OMP_NUM_TEAMS=many").fails(1, "OMP_NUM_TEAMS is `many`");
}

fn only_the_user_sends_a_region_to_the_host(run: Run) {
    for (variables, expected) in [
        ("", "device 0 of 1"),
        ("OMP_TARGET_OFFLOAD=MANDATORY", "device 0 of 1"),
        ("OMP_TARGET_OFFLOAD=disabled", "host 0 of 0"),
        ("OMP_DEFAULT_DEVICE=1", "host 1 of 1"),
        ("OMP_DEFAULT_DEVICE=1 PTXKIT_CPU_DEVICES=2", "device 1 of 2"),
    ] {
        assert_eq!(run("where", variables).succeeds(), format!("started\n{expected}\n"), "{variables}");
    }
    assert_eq!(run("sum", "LATE=1").succeeds(), "started\n2\n");
    run("where", "OMP_DEFAULT_DEVICE=2").fails(1, "there is no device 2");
    run("where", "OMP_TARGET_OFFLOAD=mandatroy").fails(1, "OMP_TARGET_OFFLOAD is `mandatroy`");
    run("where", "PTXKIT_DEVICE=tpu").fails(1, "PTXKIT_DEVICE is `tpu`");
    run("where", "PTXKIT_CPU_ARCH=sm_50").fails(1, "cannot load device code");
}

fn variables_shape_the_launch(run: Run) {
    assert_eq!(run("shape", "OMP_NUM_TEAMS=3 OMP_TEAMS_THREAD_LIMIT=40").succeeds(), "started\n3 teams of 40\n");
    assert_eq!(run("allocate", "").succeeds(), "started\nrefused\n");
    assert_eq!(run("allocate", "LIBOMPTARGET_HEAP_SIZE=33554432").succeeds(), "started\ngranted\n");
}

fn each_bit_has_its_lines(run: Run) {
    let region = place("sum");
    let bits = [
        (1, format!("omptarget device 0 info: Entering OpenMP kernel at {region}1 with 2 arguments:\n")),
        (1, "omptarget device 0 info: tofrom(cells[0:4])[16] \n".to_owned()),
        (2, ", Size=16, DynRefCount=2 (incremented), HoldRefCount=0, Name=cells[0:4]\n".to_owned()),
        (4, format!("info: OpenMP Host-Device pointer mappings after block at {region}1:\n")),
        (4, format!(" 32       1           0            cells at {}", place("cells"))),
        (8, "info: Creating new map entry with HstPtrBase=0x".to_owned()),
        (8, "info: Removing map entry with HstPtrBegin=0x".to_owned()),
        (16, "\"PluginInterface\" device 0 info: Launching kernel __omp_offloading_".to_owned()),
        (32, "info: Copying data from device to host, TgtPtr=0x".to_owned()),
        (64, "info: variable pointer[0:0] does not have a valid device counterpart\n".to_owned()),
    ];
    for chosen in [0, 1, 2, 4, 8, 16, 32, 64, -1] {
        let said = run("sum", &format!("LIBOMPTARGET_INFO={chosen}")).stderr;
        for (bit, line) in &bits {
            assert_eq!(said.contains(line), chosen & bit != 0, "{chosen}: {line}\n{said}");
        }
    }
    assert!(run("flag", "").stderr.contains("info: Creating new map entry"));
    let debug = run("sum", "LIBOMPTARGET_DEBUG=1").stderr;
    assert!(
        debug.contains("Launching kernel") && debug.lines().all(|line| line.starts_with("omptarget --> ")),
        "{debug}"
    );
}

fn only_a_pool_hides_the_ends_of_a_mapping(run: Run) {
    for action in ["stale", "beyond"] {
        run(action, "").fails(1, place("adds").trim_end_matches(':'));
    }
    for (variables, allocations) in [("", 100), ("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=4096", 2)] {
        let finished = run("often", &format!("LIBOMPTARGET_DEBUG=1 {variables}"));
        assert_eq!(finished.stdout, "started\n1275\n");
        assert_eq!(finished.stderr.matches("Asking the driver for").count(), allocations, "{variables}");
    }
}

/// The pool is what a GPU has by default.
#[test]
fn mappings_are_right_in_pooled_blocks() {
    let project = Project::new();
    let mut command = project.ptxkit_command("run -fopenmp -fopenmp-extensions -O1 --check=all");
    command.arg(case("map_clauses.c")).env("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "1048576");
    assert_eq!(finish(&mut command).succeeds(), "ok\n");
}

#[test]
fn a_wild_pointer_is_an_error_under_unified_shared_memory() {
    let (project, program) = (Project::new(), include_str!("../programs/unified.c"));
    project.write("unified.c", program).ptxkit("cc -fopenmp -O1 unified.c -o unified").succeeds();
    let line = format!("unified.c:{}", program.lines().position(|line| line.ends_with("// writes")).unwrap() + 1);
    for engine in ["interpreter", "jit"] {
        let run = |action| finish(project.command(project.path("unified")).arg(action).env("PTXKIT_ENGINE", engine));
        assert_eq!(run("good").succeeds(), "started\n63\n");
        for action in ["null", "constant", "protected", "unmapped", "early", "overrun"] {
            let failed = run(action);
            failed.fails(1, "the target region failed: an illegal memory access");
            assert!(failed.stderr.contains(&line) && failed.stdout == "started\n", "{action}: {}", failed.stderr);
        }
        run("file").fails(1, "which has no file behind it");
    }
    // Without the list of its mappings, the CPU device is a board that cannot reach pageable memory.
    let no_list = r#"
        #include <fcntl.h>
        #include <string.h>
        int open64(const char *path, int flags, int mode) {
          return openat(AT_FDCWD, strcmp(path, "/proc/self/maps") ? path : "", flags, mode);
        }"#;
    project.write("no_list.c", no_list).ptxkit("cc -shared -fPIC no_list.c -o no_list.so").succeeds();
    finish(project.command(project.path("unified")).arg("good").env("LD_PRELOAD", "./no_list.so"))
        .fails(1, "`requires unified_shared_memory` needs a device that can reach pageable memory");

    assert_eq!(project.ptxkit("exec --check ./unified good").succeeds(), "started\n63\n");
    for (action, finding) in [("race", "in the host's memory"), ("unmapped", &line), ("overrun", "out of bounds")] {
        project.ptxkit(&format!("exec --check ./unified {action}")).fails(FOUND.into(), finding);
    }
}

/// `dlopen` holds the dynamic loader's lock meanwhile, which the JIT and each new thread may want.
#[test]
fn a_constructor_that_dlopen_runs_may_wait_for_the_device() {
    let project = Project::new();
    let regions = r#"
        #include <stdio.h>
        __attribute__((constructor)) static void prepare(void) {
          int value = 1;
          #pragma omp target map(value) nowait
          value += 2;
          #pragma omp taskwait
          printf("%d ", value);
        }"#;
    let kernels = r#"
        #include <cstdio>
        __global__ void count(int *total) { atomicAdd(total, 1); }
        static int prepared = [] {
          int *total;
          cudaMallocManaged(&total, sizeof *total);
          *total = 0;
          count<<<64, 32>>>(total);
          cudaLaunchHostFunc(0, [](void *total) { ++*(int *)total; }, total);
          cudaDeviceSynchronize();
          return printf("%d ", *total);
        }();"#;
    let program = r#"
        #include <dlfcn.h>
        #include <unistd.h>
        int main(int count, char **argv) { return alarm(120), !dlopen(argv[1], RTLD_NOW); }"#;
    project.write("regions.c", regions).write("kernels.cu", kernels).write("main.c", program);
    project.ptxkit("cc -fopenmp -O1 -shared -fPIC regions.c -o regions.so").succeeds();
    project.ptxkit("cc -shared -fPIC kernels.cu -o kernels.so").succeeds();
    project.ptxkit("cc main.c -o main").succeeds();
    for (library, expected) in [("./regions.so", "3 "), ("./kernels.so", "2049 ")] {
        // The second finds in the cache what the first has compiled.
        for engine in ["jit", "auto"] {
            let finished = finish(project.command(project.path("main")).arg(library).env("PTXKIT_ENGINE", engine));
            assert_eq!(finished.succeeds(), expected, "{engine}");
        }
    }
}

#[test]
fn a_plug_in_starts_afresh_each_time_that_it_is_opened() {
    let project = Project::new();
    let library = r"
        int calls;
        #pragma omp declare target to(calls)
        int count(void) {
          int seen;
          #pragma omp target map(from : seen)
          seen = ++calls;
          return seen + 100 * calls;
        }";
    let program = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
          for (int round = 0; round < 2; round++) {
            void *library = dlopen("./plug-in.so", RTLD_NOW);
            int (*count)(void) = (int (*)(void))dlsym(library, "count");
            for (int call = 0; call < 2; call++) printf("%d ", count());
            dlclose(library);
          }
        }"#;
    project.write("library.c", library).write("main.c", program);
    project.ptxkit("cc -fopenmp -O1 -shared -fPIC library.c -o plug-in.so").succeeds();
    project.ptxkit("cc main.c -o main").succeeds();
    assert_eq!(project.start("main").succeeds(), "1 2 1 2 ");
}

#[test]
fn a_destructor_may_be_the_first_to_use_the_device() {
    let project = Project::new();
    let program = r#"
        #include <stdio.h>
        __attribute__((destructor)) static void last(void) {
          int value = 0;
          #pragma omp target map(from : value)
          value = 7;
          printf("%d", value);
        }
        int main(void) {}"#;
    assert_eq!(project.write("last.c", program).ptxkit("run -fopenmp -O1 last.c").succeeds(), "7");
}

#[test]
fn the_routines_serve_several_devices() {
    let project = Project::new();
    let mut command = project.ptxkit_command("run -fopenmp -O1");
    assert_eq!(
        finish(command.arg(case("routines.c")).env("PTXKIT_CPU_DEVICES", "2").env("PTXKIT_ENGINE", "interpreter"))
            .succeeds(),
        "ok\n"
    );
}
