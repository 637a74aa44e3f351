//! Building with `-fopenmp`. `openmp_runtime` has what built programs do.

use crate::{Project, finish};

/// A function whose value comes from the device, and is -1 on the host.
fn offloading(name: &str, value: &str) -> String {
    format!(
        "#include <omp.h>
        int {name}(void) {{
          int result;
        #pragma omp target map(from : result)
          result = omp_is_initial_device() ? -1 : {value};
          return result;
        }}\n"
    )
}

#[test]
fn static_and_shared_libraries_bring_their_device_code() {
    let project = Project::new();
    let declarations = "#include <stdio.h>\nint twice(int), missing(void), shared(void);\n";
    let main = r#"int main(void) { printf("%d %d\n", own(), shared()); }"#;
    project.write("main.c", &[declarations, &offloading("own", "twice(4)"), main].concat());
    project.write("used/part.c", "int twice(int x) { return 2 * x; }\n#pragma omp declare target(twice)\n");
    // Its member has the other's name, and its device code cannot be linked.
    project.write("unused/part.c", &[declarations, &offloading("unused", "missing()")].concat());
    project.write("shared.c", &offloading("shared", "5"));

    // A library for an older board serves a newer program.
    project.ptxkit("cc -fopenmp -c -O2 -MD --offload-arch=sm_61 used/part.c -o used/part.o").succeeds();
    assert!(project.ptxkit("inspect used/part.o").succeeds().contains("OpenMP bitcode for sm_61"));
    assert!(project.read("used/part.d").starts_with("used/part.o: used/part.c"));
    project.ptxkit("cc -fopenmp -c unused/part.c -o unused/part.o").succeeds();
    finish(project.command("ar").args(["qcs", "libparts.a", "unused/part.o", "used/part.o"])).succeeds();
    project.ptxkit("cc -fopenmp -O1 -shared -fPIC shared.c -o libshared.so").succeeds();
    project.ptxkit("cc -fopenmp -c -O0 -g -ffunction-sections -fdata-sections main.c").succeeds();
    project.ptxkit("cc main.o -L. -lparts -lshared -Wl,-rpath,$ORIGIN,--gc-sections -o app").succeeds();

    // Another libomptarget on the library path must not take the place of ours.
    project.write("other/libomptarget.so.19.1", "not a library");
    assert_eq!(finish(project.command(project.path("app")).env("LD_LIBRARY_PATH", "other")).succeeds(), "8 5\n");

    let undefined = project.ptxkit("cc -fopenmp -shared unused/part.o -o libunused.so");
    undefined.fails(1, "`missing` is not defined for the device, but the target region at line 6 of `unused` uses it");
    project
        .ptxkit("cc -arch=sm_70 main.o libparts.a libshared.so")
        .fails(1, "main.o: there is no bitcode that runs on sm_70");
}

#[test]
fn each_board_gets_the_best_of_several_architectures() {
    let project = Project::new();
    let for_host = "#include <stdio.h>\n#ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__ 0\n#endif\n";
    let main = r#"int main(void) { printf("%d", arch()); }"#;
    project.write("arch.c", &[for_host, &offloading("arch", "__CUDA_ARCH__"), main].concat());
    let flags = "-fopenmp=libiomp5 -fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_61 --offload-arch=sm_70,sm_75";
    assert_eq!(
        project
            .ptxkit(&format!(
                "cc {flags} -Wall -march=native -mcmodel=medium -D_FORTIFY_SOURCE=2 -fcf-protection arch.c"
            ))
            .stderr,
        ""
    );
    for (board, expected) in [("sm_61", "610"), ("sm_72", "700"), ("sm_86", "750")] {
        assert_eq!(finish(project.command(project.path("a.out")).env("PTXKIT_CPU_ARCH", board)).succeeds(), expected);
    }
}

/// The JIT leaves calls through pointers and named barriers to the interpreter, and a GPU is slowed by them too.
#[test]
fn a_combined_loop_keeps_nothing_of_the_runtime() {
    let project = Project::new();
    project.write(
        "loop.c",
        "#include <math.h>
        double total(int count, const double *x) {
          double sum = 0;
        #pragma omp target teams distribute parallel for map(to : x[:count]) reduction(+ : sum)
          for (int i = 0; i < count; i++) sum += exp(x[i]);
          return sum;
        }",
    );
    let finished = project.ptxkit("cc -fopenmp -O2 -ptx loop.c -o -");
    let ptx = finished.succeeds();
    assert!(ptx.contains(".entry") && ptx.contains(".loc"), "{ptx}");
    assert!(
        [".func", ".local ", "callprototype", "barrier.sync", ".extern .global"].iter().all(|word| !ptx.contains(word)),
        "{ptx}"
    );
}

/// Its workers find their region and its variables without a pointer or the heap.
#[test]
fn a_generic_kernel_has_no_indirect_call() {
    let source = "static void scale(float *row, float by) {
        #pragma omp parallel for
          for (int j = 0; j < 99; j++) row[j] *= by;
        }
        void normalise(int rows, float (*a)[99]) {
        #pragma omp target teams distribute map(a[:rows])
          for (int i = 0; i < rows; i++) {
            float sum = 0;
        #pragma omp parallel for reduction(+ : sum)
            for (int j = 0; j < 99; j++) sum += a[i][j];
            scale(a[i], 1 / sum);
          }
        }";
    let finished = Project::new().write("rows.c", source).ptxkit("cc -fopenmp -O2 -ptx rows.c -o -");
    let ptx = finished.succeeds();
    let kernel = ptx.split(".entry").nth(1).and_then(|rest| rest.split("\n}").next()).unwrap();
    assert!(kernel.contains("_workers") && kernel.contains(".maxntid 160"), "{ptx}");
    assert!(!kernel.contains("malloc") && !kernel.contains(".local ") && !ptx.contains("callprototype"), "{ptx}");
}

#[test]
fn an_amended_directive_keeps_its_file_and_its_lines() {
    let header = "static int last_of(int n) {
          int last = -1, counts[8] = {0}, bins = n % 9;
        #pragma omp target teams distribute parallel for /* both */ \\
            lastprivate(last) \\
            reduction(+ : counts[0:bins]) // no map
          for (int i = 0; i < n; i++) last = i, counts[i % bins]++;
          return last + 1000 * counts[0] + 100000 * __LINE__;
        }";
    let project = Project::new();
    project.write(
        "main.c",
        "#include <stdio.h>\n#include \"it's here/last.h\"\nint main(void) { printf(\"%d\", last_of(30)); }",
    );
    for text in [header.to_owned(), format!("\u{feff}{}", header.replace('\n', "\r\n"))] {
        project.write("it's here/last.h", &text);
        let built = project.ptxkit("cc -fopenmp -MD -c main.c");
        assert!(built.stderr.contains("last.h:3: this construct runs on one thread"), "{}", built.stderr);
        assert!(project.read("main.d").contains("last.h") && !project.read("main.d").contains("amend"));
        project.ptxkit("cc main.o").succeeds();
        assert_eq!(project.start("a.out").succeeds(), "710029");
    }
}

#[test]
fn a_full_heap_and_an_error_directive_end_the_region_with_their_messages() {
    let project = Project::new();
    for (statement, message) in [
        ("{ char big[1 << 24];\n#pragma omp parallel\nbig[x] = 1; x = big[x]; }", "raise LIBOMPTARGET_HEAP_SIZE"),
        ("{\n#pragma omp error at(execution) message(\"out of luck\")\n}", "out of luck"),
    ] {
        project.write("a.c", &format!("int main(void) {{ int x = 0;\n#pragma omp target map(x)\n{statement}\n}}"));
        project.ptxkit("run -fopenmp a.c").fails(1, message);
    }
}

#[test]
fn a_cuda_source_may_use_the_hosts_threads_but_no_target_region() {
    let project = Project::new();
    project.write(
        "threads.cu",
        r#"int main() {
          int threads = 0;
        #pragma omp parallel num_threads(3) reduction(+ : threads)
          threads++;
          printf("%d", threads);
        }"#,
    );
    assert_eq!(project.ptxkit("run -Xcompiler -fopenmp threads.cu").succeeds(), "3");
    project.write("region.cu", &offloading("region", "1"));
    project.ptxkit("cc -fopenmp -c region.cu").fails(1, "offloading is mandatory");
}

#[test]
fn a_source_that_is_compiled_twice_has_a_kernel_for_each_copy_of_a_static_function() {
    let project = Project::new();
    let function = offloading("local", "VALUE").replace("int local", "static int local");
    project.write("part.cpp", &format!("{function}int NAME() {{ return local(); }}"));
    project.write("main.cpp", "#include <cstdio>\nint one(), two();\nint main() { printf(\"%d %d\", one(), two()); }");
    project.ptxkit("cc -fopenmp -c -DNAME=one -DVALUE=1 part.cpp -o one.o").succeeds();
    project.ptxkit("cc -fopenmp -c -DNAME=two -DVALUE=2 part.cpp -o two.o").succeeds();
    project.ptxkit("cc main.cpp one.o two.o").succeeds();
    assert_eq!(project.start("a.out").succeeds(), "1 2");
}

#[test]
fn what_clang_would_compile_to_a_wrong_value_is_refused_with_its_line() {
    let project = Project::new();
    let each = "for (int i = 0; i < 9; i++)";
    let scan = format!(
        "map(x)\n_Pragma(\"omp parallel for reduction(inscan, + : x)\")\n{each} {{ x += i;\n_Pragma(\"omp scan inclusive(x)\")\n}}"
    );
    for (construct, line, message) in [
        (
            format!(
                "parallel for lastprivate(conditional : x) map(x)\n{each} {{\n#pragma omp task shared(x)\nx = i; }}"
            ),
            4,
            "`lastprivate(conditional:)`",
        ),
        (
            format!("parallel for collapse(2) lastprivate(x) map(x)\n{each} for (int j = i; j < 9; j++) x = j;"),
            5,
            "not rectangular",
        ),
        (
            "parallel\n{\n#pragma omp atomic\nx++;\nif (x > 1) omp_set_dynamic(1); }".into(),
            4,
            "the scalar `x` is not shared",
        ),
        (
            format!("teams distribute parallel for\n{each}\n#pragma omp critical\nx++;"),
            4,
            "the scalar `x` is not shared",
        ),
        (scan, 5, "`reduction(inscan)`"),
        (
            "map(x)\n#pragma omp metadirective when(target_device = {isa(sm_80)} : parallel)\nx++;".into(),
            5,
            "target_device",
        ),
    ] {
        project.write(
            "a.c",
            &format!("#include <omp.h>\nint main(void) {{\n  int x = 0;\n#pragma omp target {construct}\n}}\n"),
        );
        let finished = project.ptxkit("cc -fopenmp -c a.c");
        finished.fails(1, message);
        finished.fails(1, &format!("a.c:{line}: "));
    }
}

#[test]
fn an_iterator_that_clang_would_ignore_is_refused() {
    let source = "void f(int **rows) {\n#pragma omp target enter data map(iterator(i = 0 : 4), to : rows[i][0 : 9])\n}";
    let finished = Project::new().write("a.c", source).ptxkit("cc -fopenmp -fopenmp-version=52 -c a.c");
    finished.fails(1, "a.c:2: the `iterator` modifier");
}

#[test]
fn a_construct_is_refused_in_each_spelling() {
    let project = Project::new();
    let construct = "target parallel for lastprivate(x)";
    for directive in [
        format!("[[omp::directive({construct})]]"),
        format!("[[omp::sequence(directive({}))]]", construct.replace("for ", "for,\n")),
        format!("#pragma omp metadirective when(device = {{kind(any)}} : {construct}) default(parallel for)"),
    ] {
        project.write("a.cpp", &format!("int main() {{ int x;\n{directive}\nfor (int i = 0; i < 9; i++) x = i; }}"));
        project.ptxkit("cc -fopenmp -c a.cpp").fails(1, "a.cpp:2: ");
    }
}

#[test]
fn what_only_resembles_a_refused_construct_is_built() {
    let source = "#include <omp.h>
        int main(void) {
          int t[4], sum = 0, last;
        #pragma omp parallel private(t) allocate(t) num_threads(1)
          t[0] = 1;
        #pragma omp target teams map(sum) num_teams(1)
          { int t[4];
        #pragma omp allocate(t) allocator(omp_pteam_mem_alloc)
        #pragma omp parallel for
            for (int i = 0; i < 4; i++) t[i] = i;
            sum = t[3]; }
        #pragma omp target parallel map(sum, last)
          {
        #pragma omp for lastprivate(last)
            for (int i = 0; i < 10; i++) last = i;
        #pragma omp for collapse(2) reduction(+ : sum)
            for (int i = 0; i < 10; i++) for (int j = 0; j < i; j++) sum++;
          }
          return sum != 48 || last != 9;
        }";
    Project::new().write("a.c", source).ptxkit("run -O0 -fopenmp a.c").succeeds();
}
