//! What the device C library does that a self-checking case cannot see: standard input, misuse and refusals.

use std::fs::File;

use super::{Project, finish};

/// Its first argument says what to do.
const PROGRAM: &str = r#"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
static void quickly(void) { fputs("quick", stdout); }
int main(int argc, char **argv) {
  FILE *file = tmpfile();
  char *block = malloc(4);
  int count = 0, sum = 0;
  printf("before|");
  switch (*argv[1]) {
    case 'c': fclose(file); return fclose(file);
    case 'p': return fputs("x", (FILE *)block);
    case 'o': block[4] = 0; break;
    case 's': return printf("%s", (char *)16);
    case 'f': free(block + 1); break;
    case 'a': assert(argc == 99); break;
    case 'q': atexit(abort); at_quick_exit(quickly); quick_exit(5);
    case 'i':
      for (int number; getchar() == '#' && scanf("%d\n", &number) == 1; count++) sum += number;
      for (int c; (c = getchar()) != EOF;) putchar(c);
      printf("|%d %d", count, sum);
  }
}
"#;

#[test]
fn input_is_read_and_misuse_is_named_after_the_output_so_far() {
    let project = Project::new();
    project.write("main.c", PROGRAM).ptxkit("cc --target=nvptx64-nvidia-cuda main.c -o image").succeeds();

    let rest = "more than is read ahead at once\n".repeat(300);
    project.write("input", &format!("#1\n#20\r\n#300\n.{rest}"));
    let read = finish(project.ptxkit_command("run image -- i").stdin(File::open(project.path("input")).unwrap()));
    assert_eq!(read.succeeds(), format!("before|{rest}|3 321"));

    let quick = project.ptxkit("run image -- q");
    assert_eq!((quick.status, quick.stdout.as_str()), (Some(5), "before|quick"));

    for (action, message, line) in [
        ("c", "fclose: the stream has been closed", 12),
        ("p", "fputs: not a FILE pointer", 13),
        ("o", "illegal 1-byte write", 14),
        ("s", "illegal 1-byte read", 15),
        ("f", "free: the pointer is not from malloc", 16),
        ("a", "Assertion `argc == 99' failed", 17),
    ] {
        let run = project.ptxkit(&format!("run image -- {action}"));
        run.fails(134, message);
        run.fails(134, &format!("main.c:{line}"));
        assert_eq!(run.stdout, "before|");
    }
}

#[test]
fn what_a_device_lacks_is_refused_with_the_reason() {
    let project = Project::new();
    for (file, source, reason) in [
        ("a.c", "#include <signal.h>\nint main() { raise(SIGINT); }", "a device has no signals"),
        ("b.c", "#include <pthread.h>", "cannot start threads"),
        ("c.cpp", "#include <iostream>\nint main() { std::cout << 1; }", "<iostream> does not work"),
    ] {
        project.write(file, source).ptxkit(&format!("run {file}")).fails(125, reason);
    }
}

#[test]
fn the_headers_compile_in_each_dialect() {
    let names = "alloca assert complex ctype errno fcntl fenv inttypes limits locale malloc math setjmp signal stdint \
                 stdio stdlib string strings sys/time sys/types time uchar unistd wchar wctype";
    let includes: String = names.split_whitespace().map(|name| format!("#include <{name}.h>\n")).collect();
    let project = Project::new();
    project.write("all.c", &includes).write("all.cpp", &includes.replace("#include <complex.h>", ""));
    for dialect in ["c89 all.c", "gnu89 all.c", "c11 all.c", "gnu23 all.c", "c++98 all.cpp", "c++11 all.cpp"] {
        project.ptxkit(&format!("cc --target=nvptx64-nvidia-cuda -Werror -c -std={dialect}")).succeeds();
    }
}
