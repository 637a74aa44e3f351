//! What libomptarget says, and the variables that it heeds. `cases/openmp` has what it computes.

use std::path::Path;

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
}

type Run<'a> = &'a dyn Fn(&str, &str) -> Finished;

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
        ("unmapped", "what `pointer` points to is not mapped"),
        ("interop", "the `interop` construct is not supported"),
    ] {
        let failed = run(action, "");
        failed.fails(1, message);
        failed.fails(1, &format!("ptxkit: error: {}", place(action)));
        assert_eq!(failed.stdout, "started\n", "{action}");
    }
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

#[test]
fn a_requirement_that_cannot_be_met_is_named() {
    let project = Project::new();
    project.write("usm.c", "#pragma omp requires unified_shared_memory\nint main() {\n#pragma omp target\n;\n}\n");
    project.ptxkit("run -fopenmp usm.c").fails(1, "usm.c:3:1: `requires unified_shared_memory` is not supported");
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
    let case = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cases/openmp/routines.c");
    let mut command = project.ptxkit_command("run -fopenmp -O1");
    assert_eq!(
        finish(command.arg(case).env("PTXKIT_CPU_DEVICES", "2").env("PTXKIT_ENGINE", "interpreter")).succeeds(),
        "ok\n"
    );
}
