use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::{Finished, KERNEL_PROGRAM, Project, finish};

const BUILT: bool = true;
const CACHED: bool = false;

fn logged(project: &Project, line: &str) -> Command {
    let mut command = project.ptxkit_command(line);
    command.env("PTXKIT_LOG", "ptxkit_compile=info");
    command
}

fn has_built(finished: &Finished) -> bool {
    finished.stderr.contains("ptxkit: compiling") || finished.stderr.contains("ptxkit: linking")
}

#[track_caller]
fn expect(project: &Project, line: &str, output: &str, built: bool) {
    let finished = finish(&mut logged(project, line));
    assert_eq!((finished.succeeds().trim(), has_built(&finished)), (output, built), "{}", finished.stderr);
}

#[test]
fn a_run_rebuilds_exactly_when_a_source_header_or_flag_changes() {
    let project = Project::new();
    let line = "run -Ifirst -Isecond k.cu";
    project.write("k.cu", &format!("#include \"my value.h\"\n{KERNEL_PROGRAM}"));
    project.write("second/my value.h", "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#define VALUE 0\n#endif");
    project.write("second/device.h", "#define VALUE 1");
    expect(&project, line, "3", BUILT);
    expect(&project, line, "3", CACHED);
    expect(&project, &format!("{line} -- argument"), "3", CACHED);

    project.write("second/device.h", "#define VALUE 1");
    expect(&project, line, "3", CACHED);

    // Only the device pass reads this file, and neither its size nor its time gives the edit away.
    let header = project.path("second/device.h");
    let modified = header.metadata().unwrap().modified().unwrap();
    project.write("second/device.h", "#define VALUE 2");
    fs::File::options().write(true).open(header).unwrap().set_modified(modified).unwrap();
    expect(&project, line, "6", BUILT);

    project.write("first/my value.h", "#ifndef VALUE\n#define VALUE 3\n#endif");
    expect(&project, line, "9", BUILT);
    expect(&project, &format!("{line} -DVALUE=4"), "12", BUILT);
    expect(&project, line, "9", CACHED);
}

#[test]
fn a_run_notices_what_has_include_finds() {
    let project = Project::new();
    let source = "#include <stdio.h>\n#include \"lib/probe.h\"\n#define HAS(name) __has_include(name)\nint main(void) {\n\
                  #if HAS(<on/path.h>)\nprintf(\"path \");\n#endif\n#if __has_include(NAMED)\nprintf(\"named \");\n#endif\n\
                  printf(\"%d\", BESIDE);\n}\n";
    project
        .write("lib/probe.h", "#if __has_include(\"beside.h\")\n#define BESIDE 1\n#else\n#define BESIDE 0\n#endif\n");
    let line = "run -Iinclude -DNAMED=\"named.h\" a.c";
    expect(project.write("a.c", source), line, "0", BUILT);
    expect(&project, line, "0", CACHED);
    expect(project.write("lib/beside.h", ""), line, "1", BUILT);
    expect(project.write("include/on/path.h", ""), line, "path 1", BUILT);
    expect(project.write("named.h", ""), line, "path named 1", BUILT);
    expect(&project, line, "path named 1", CACHED);
    fs::remove_file(project.path("lib/beside.h")).unwrap();
    expect(&project, line, "path named 0", BUILT);

    // Where only the preprocessor could tell the name, each run builds.
    let computed = "#define TEXT(name) #name\n#if __has_include(TEXT(late.h))\n#error found\n#endif\nint main(void) {}";
    expect(project.write("b.c", computed), "run b.c", "", BUILT);
    project.write("late.h", "").ptxkit("run b.c").fails(125, "found");
}

#[test]
fn a_run_notices_a_file_that_the_assembler_embeds() {
    let project = Project::new();
    let source = r#"#define EMBED(name, file) extern "C" const char name[]; \
                      asm(".pushsection .rodata\n" #name ": .incbin \"" #file "\"\n.byte 0\n.popsection");
                    EMBED(text, words.txt)
                    int main() { puts(text); }"#;
    project.write("k.cu", source).write("data/words.txt", "one");
    expect(&project, "run -Idata k.cu", "one", BUILT);
    expect(&project, "run -Idata k.cu", "one", CACHED);
    expect(project.write("data/words.txt", "two"), "run -Idata k.cu", "two", BUILT);
    expect(project.write("words.txt", "nearer"), "run -Idata k.cu", "nearer", BUILT);
}

#[test]
fn a_changed_library_is_linked_again() {
    let project = Project::new();
    project.write("main.cu", "extern \"C\" int value();\nint main() { printf(\"%d\", value()); }");
    for value in ["1", "2"] {
        project.write("value.c", &format!("int value(void) {{ return {value}; }}")).ptxkit("cc -c value.c").succeeds();
        finish(project.command("ar").args(["rc", "libvalue.a", "value.o"])).succeeds();
        expect(&project, "run main.cu -L. -lvalue", value, BUILT);
        expect(&project, "run main.cu -L. -lvalue", value, CACHED);
    }
}

#[test]
fn a_broken_source_never_runs_the_older_program() {
    let project = Project::new();
    expect(project.write("k.cu", "int main() { puts(\"old\"); }"), "run k.cu", "old", BUILT);
    project.write("k.cu", "int main() {");
    for _ in 0..2 {
        project.ptxkit("run k.cu").fails(125, "expected '}'");
    }
}

#[test]
fn runs_at_once_on_an_empty_cache_build_once_and_damage_is_mended() {
    let project = Project::new();
    project.write("k.cu", KERNEL_PROGRAM);
    let run = || {
        let mut command = logged(&project, "run -DVALUE=7 k.cu");
        command.env("PTXKIT_CACHE", project.path("cache")).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let children: Vec<_> = (0..20).map(|_| run().spawn().unwrap()).collect();
    let runs: Vec<Finished> = children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect();
    assert!(runs.iter().all(|run| run.succeeds() == "21\n"));
    assert_eq!(runs.iter().filter(|run| has_built(run)).count(), 1);

    let entries = fs::read_dir(project.path("cache/programs")).unwrap().map(|entry| entry.unwrap().path());
    let entry = entries.into_iter().find(|path| path.is_dir()).unwrap();
    for damaged in ["bin/k", "manifest"] {
        fs::File::options().write(true).open(entry.join(damaged)).unwrap().set_len(100).unwrap();
        let finished = finish(&mut run());
        assert_eq!((finished.succeeds(), has_built(&finished)), ("21\n", BUILT), "{damaged}");
    }
}

/// An entry of 1,000 bytes that was last used so many days ago.
fn add_entry(project: &Project, kind: &str, days: u64) -> PathBuf {
    let name = format!("cache/{kind}/{days:032x}/file");
    project.write(&name, &"x".repeat(1000));
    let time = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    let times = fs::FileTimes::new().set_accessed(time).set_modified(time);
    fs::File::open(project.path(&name)).unwrap().set_times(times).unwrap();
    project.path(&name)
}

#[test]
fn the_oldest_entries_go_first_and_only_entries_ever_go() {
    let project = Project::new();
    project.write("a.c", "").write("cache/programs/thesis.txt", "mine").write("cache/notes", "mine");
    let entries = [("programs", 9), ("libc", 8), ("kernels", 7), ("programs", 3), ("libc", 1)];
    let entries = entries.map(|(kind, days)| add_entry(&project, kind, days));
    let in_use = fs::File::create(entries[0].parent().unwrap().with_extension("lock")).unwrap();
    in_use.set_times(fs::FileTimes::new().set_accessed(UNIX_EPOCH).set_modified(UNIX_EPOCH)).unwrap();
    in_use.lock().unwrap();
    let ptxkit = |line: &str, limit: &str| {
        finish(project.ptxkit_command(line).env("PTXKIT_CACHE", project.path("cache")).env("PTXKIT_CACHE_LIMIT", limit))
    };

    ptxkit("cc -c a.c", "lots").fails(1, "PTXKIT_CACHE_LIMIT is `lots`");
    ptxkit("cc -c a.c", "3kB").succeeds();
    assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, false, true, true]);
    let size = ptxkit("cache", "1MiB");
    assert!(size.succeeds().contains("2.9 KiB of 1.0 MiB"), "{}", size.stdout);

    in_use.unlock().unwrap();
    assert!(ptxkit("cache clear", "").succeeds().starts_with("removed 2.9 KiB"));
    assert!(entries.iter().all(|entry| !entry.exists()));
    assert_eq!([project.read("cache/programs/thesis.txt"), project.read("cache/notes")], ["mine"; 2]);
}

#[test]
fn a_cache_that_others_can_write_to_is_not_used() {
    let project = Project::new();
    project.write("a.c", "").write("open/notes", "").write("temporary/notes", "");
    fs::set_permissions(project.path("open"), PermissionsExt::from_mode(0o777)).unwrap();
    let mut command = project.ptxkit_command("cc -c a.c");
    let finished = finish(command.env("PTXKIT_CACHE", project.path("open")).env("TMPDIR", project.path("temporary")));
    finished.succeeds();
    assert!(finished.stderr.contains("other users can write to it; using"), "{}", finished.stderr);
    assert_eq!(fs::read_dir(project.path("open")).unwrap().count(), 1);
}

#[test]
fn a_damaged_compiled_kernel_is_compiled_again() {
    let project = Project::new();
    project.write("k.cu", KERNEL_PROGRAM).ptxkit("cc -DVALUE=2 k.cu").succeeds();
    let run = || {
        let mut command = project.command(project.path("a.out"));
        assert_eq!(
            finish(command.env("PTXKIT_CACHE", project.path("cache")).env("PTXKIT_ENGINE", "jit")).succeeds(),
            "6\n"
        );
    };
    run();
    let library = fs::read_dir(project.path("cache/kernels")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&library).unwrap();
    let overwritten = [&whole[..1024], &vec![0xcc; whole.len() - 1024]].concat();
    for damaged in [&whole[..1024], &overwritten, &[]] {
        fs::write(&library, damaged).unwrap();
        run();
        assert_eq!(fs::read(&library).unwrap(), whole);
    }
}
