use crate::{KERNEL_PROGRAM, Project, finish};

#[test]
fn the_program_gets_its_arguments_and_gives_the_status() {
    let project = Project::new();
    project.write(
        "echo.cu",
        r#"int main(int count, char **words) {
          for (int i = 1; i < count; i++) printf("[%s]", words[i]);
          printf(" %s", getenv("PTXKIT_DEVICE"));
          return count;
        }"#,
    );
    for line in ["run --device cpu echo.cu -- -O2 --help -- x.cu", "run echo.cu --device=cpu -- -O2 --help -- x.cu"] {
        let finished = finish(project.ptxkit_command(line).env("PTXKIT_DEVICE", "gpu"));
        assert_eq!(
            (finished.status, &*finished.stdout),
            (Some(5), "[-O2][--help][--][x.cu] cpu"),
            "{}",
            finished.stderr
        );
    }
}

#[test]
fn whatever_keeps_the_program_from_starting_gives_125() {
    let project = Project::new();
    project
        .write("bad.cu", "int main() { return nothing; }")
        .write("k.cu", KERNEL_PROGRAM)
        .write("a.c", "int main() {}");
    project.ptxkit("run bad.cu").fails(125, "bad.cu:1:21: error");
    project.ptxkit("run").fails(125, "Usage: ptxkit run");
    project.ptxkit("run --device tpu k.cu").fails(125, "auto, gpu or cpu, not `tpu`");
    project.ptxkit("run -fopenmp a.c --threads 2").fails(125, "are for whole programs");
    project.ptxkit("run a.c --stack=lots").fails(125, "invalid value 'lots' for '--stack");
    finish(project.ptxkit_command("run k.cu").env("PTXKIT_CLANG", "no/clang")).fails(125, "PTXKIT_CLANG is `no/clang`");
    finish(project.ptxkit_command("run k.cu").env("PTXKIT_CPU_ARCH", "80")).fails(125, "PTXKIT_CPU_ARCH");
    let hidden_boards = finish(project.ptxkit_command("run --device gpu k.cu").env("CUDA_VISIBLE_DEVICES", ""));
    hidden_boards.fails(125, "the GPU was asked for");
}

#[test]
fn a_closed_stderr_leaves_the_status_of_a_failed_build_as_it_is() {
    let project = Project::new();
    project.write("bad.cu", "int main() { return nothing; }");
    for (line, status) in [("run bad.cu", 125), ("cc -v bad.cu", 1), ("cc absent.cu", 1), ("cc -### bad.cu", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(project.ptxkit_command(line).stderr(writer).status().unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn a_program_that_calls_the_driver_finds_the_cpu_device() {
    let project = Project::new();
    project.write(
        "driver.cu",
        r#"#include <cuda.h>
        int main() {
          int count = 0;
          if (cuInit(0) == CUDA_SUCCESS) cuDeviceGetCount(&count);
          printf("%d\n", count);
        }"#,
    );
    assert_eq!(finish(project.ptxkit_command("run driver.cu -lcuda").env("PTXKIT_CPU_DEVICES", "1")).succeeds(), "1\n");
}
