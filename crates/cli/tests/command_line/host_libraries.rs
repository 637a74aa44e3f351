//! The libraries that come with the compiler: libc++, libstdc++ and libatomic.

use crate::{Project, finish};

#[test]
fn libcxx_serves_cuda_and_openmp() {
    let project = Project::new();
    project.write("a.cpp", include_str!("../programs/cxx_library.cpp"));
    for flags in ["-x cu -Xcompiler -stdlib=libc++", "-fopenmp -stdlib=libc++"] {
        assert_eq!(project.ptxkit(&format!("run {flags} a.cpp")).succeeds(), "libc++: ok\n", "{flags}");
    }
}

/// As with a cluster's module of GCC, whose library is newer than the system's.
#[test]
fn a_program_loads_the_libstdcxx_that_it_was_linked_with() {
    let project = Project::plain();
    project.write("new.c", "int only_in_the_module(void) { return 7; }").write("module/lib/empty", "");
    let library = ["-shared", "-fPIC", "-Wl,-soname,libstdc++.so.6", "new.c", "-o", "module/lib/libstdc++.so.6"];
    finish(project.command("gcc").args(library)).succeeds();
    std::os::unix::fs::symlink("libstdc++.so.6", project.path("module/lib/libstdc++.so")).unwrap();
    project.write_script("module/bin/g++", "exec g++ -B module/lib \"$@\"");
    project.write("a.c", "#ifdef __cplusplus\nextern \"C\"\n#endif\nint only_in_the_module(void);\nint main(void) { return only_in_the_module(); }");

    project.ptxkit("cc -ccbin module/bin a.c").succeeds();
    assert_eq!(project.start("a.out").status, Some(7));
}

#[test]
fn openmp_links_need_no_flag_for_libatomic() {
    let project = Project::new();
    project.write(
        "a.c",
        "int main(void) {\n  _Complex double sum = 0;\n#pragma omp parallel for reduction(+ : sum) num_threads(2)\n  \
         for (int i = 0; i < 9; i++) sum += 1;\n  return __real__ sum;\n}\n",
    );
    assert_eq!(project.ptxkit("run -fopenmp a.c").status, Some(9));
}
