//! How a whole program is started, served and ended.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::{Project, finish};

/// One program for all, since to build costs far more than to run. Its first argument says what it does.
const PROGRAM: &str = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int *volatile nowhere;
__attribute__((noinline)) int peek(void) { return *nowhere; }
__attribute__((noinline)) void give_up(void) { abort(); }
__attribute__((noinline)) int dive(int n) { volatile int kept = n; return n ? dive(n - 1) + !!kept : 0; }
unsigned visits;
__attribute__((destructor)) static void count(void) { if (visits) printf("%u visits\n", visits); }
#define ON(name) if (!strcmp(argv[1], name))
int main(int argc, char **argv, char **envp) {
  ON("echo") {
    for (char **word = argv + 2; *word; word++) printf("[%s]", *word);
    for (; *envp; envp++) if (!strncmp(*envp, "GREETING=", 9)) printf(" %s", *envp);
    return 256 + argc;
  }
  ON("sum") { int sum = 0, next; while (scanf("%d", &next) == 1) sum += next; return sum; }
  ON("visit") {
    __atomic_fetch_add(&visits, 1, __ATOMIC_RELAXED);
    return 1 << __nvvm_read_ptx_sreg_tid_z() | 16 << __nvvm_read_ptx_sreg_ctaid_y();
  }
  ON("leave") { if (__nvvm_read_ptx_sreg_tid_x() == 40) exit(9); while (!nowhere) {} }
  ON("allocate") return !malloc(atoi(argv[2]));
  ON("dive") return dive(atoi(argv[2])) != atoi(argv[2]);
  ON("chatter") for (;;) puts("more");
  printf("so far");
  ON("peek") return peek();
  ON("abort") give_up();
  ON("assert") assert(argc == 0);
  ON("trap") __builtin_trap();
  ON("wait") return getchar();
  ON("hang") while (!nowhere) {}
}
"#;

fn project() -> Project {
    let project = Project::new();
    project.write("p.c", PROGRAM);
    project
}

fn place_of(text: &str) -> String {
    format!("p.c:{}", PROGRAM.lines().position(|line| line.contains(text)).unwrap() + 1)
}

#[test]
fn the_program_gets_its_arguments_environment_input_and_grid() {
    let project = project();
    let echoed = finish(project.ptxkit_command("run p.c -- echo --threads 2").arg("").env("GREETING", "a=b c"));
    assert_eq!((echoed.status, &*echoed.stdout), (Some(5), "[--threads][2][] GREETING=a=b c"), "{}", echoed.stderr);

    let input = File::open(project.write("input", "20 22\n").path("input")).unwrap();
    assert_eq!(finish(project.ptxkit_command("run p.c -- sum").stdin(input)).status, Some(42));

    let grid = project.ptxkit("run --threads 40 --threads-z=3 p.c --blocks-x 5 --blocks-y 2 -- visit");
    assert_eq!((grid.status, &*grid.stdout), (Some(0b11_0111), "1200 visits\n"), "{}", grid.stderr);
    assert_eq!(project.ptxkit("run --threads 64 p.c -- leave").status, Some(9));
    project.ptxkit("run --threads 2000 p.c -- visit").fails(125, "1 to 1024");

    project.ptxkit("run p.c -- allocate 100000000").succeeds();
    assert_eq!(project.ptxkit("run --heap 8M p.c -- allocate 100000000").status, Some(1));
    project.ptxkit("run p.c -- dive 5000").succeeds();
    project.ptxkit("run --stack 32K p.c -- dive 5000").fails(134, "32768 bytes of stack; see --stack");
}

#[test]
fn a_failure_keeps_the_output_and_says_where_it_happened() {
    let project = project();
    for (action, messages) in [
        ("peek", ["null pointer".to_owned(), "peek".to_owned(), place_of("int peek")]),
        ("abort", ["aborted".to_owned(), "give_up".to_owned(), place_of("void give_up")]),
        ("assert", ["argc == 0".to_owned(), "main".to_owned(), place_of("assert(")]),
        ("trap", ["trap".to_owned(), "main".to_owned(), place_of("__builtin_trap")]),
    ] {
        let finished = project.ptxkit(&format!("run p.c -- {action}"));
        messages.iter().for_each(|message| finished.fails(134, message));
        assert_eq!(finished.stdout, "so far", "{action}");
    }
    let overflowed = project.ptxkit("run p.c -- dive 1000000");
    ["stack overflow", &place_of("int dive")].iter().for_each(|message| overflowed.fails(134, message));

    let hung = project.ptxkit("run --timeout 0.5 p.c -- hang");
    hung.fails(124, "timed out");
    assert_eq!(hung.stdout, "so far");
    let (silent_input, _writer) = std::io::pipe().unwrap();
    let blocked = finish(project.ptxkit_command("run --timeout 0.5 p.c -- wait").stdin(silent_input));
    blocked.fails(124, "timed out");
    assert_eq!(blocked.stdout, "so far");

    const SIGPIPE: i32 = 13;
    let mut chatter = project.ptxkit_command("run p.c -- chatter").stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(chatter.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "more");
    assert_eq!(chatter.wait().unwrap().signal(), Some(SIGPIPE));
}
