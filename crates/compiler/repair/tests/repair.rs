//! Each file in `cases` holds modules, and its namesake in `expected` what comes of them; `UPDATE_EXPECT=1` rewrites
//! those. That the repaired code runs rightly is for the programs in the top folder's `cases` to show.

use expect_test::{expect, expect_file};
use ptxkit_repair::flags::lacks_variable_length_arrays;
use ptxkit_repair::{
    Kind, Settings, Unsupported, check_initializers, explain_back_end_failure, openmp, prepare, repair,
};

const MEANING: &str = include_str!("cases/meaning.txt");
const OPENMP: &str = include_str!("cases/openmp.txt");
const OPENMP_LINK: &str = include_str!("cases/openmp_link.txt");
const REPAIRS: &str = include_str!("cases/repairs.txt");

type Step = fn(String, Settings) -> Result<String, Unsupported>;

fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

fn settings(kind: Kind) -> Settings {
    Settings { kind, is_for_checking: false, max_registers: None }
}

fn mend(ir: String, _: Settings) -> Result<String, Unsupported> {
    openmp::mend(ir, "#pragma omp allocate(cells)")
}

/// The edits of a link, with no runtime and no optimiser between them.
fn link(ir: String, _: Settings) -> Result<String, Unsupported> {
    openmp::finish(openmp::before_optimising(openmp::before_runtime(ir, "sm_80".parse().unwrap())?, false)?)
}

fn results(file: &str, step: Step, kind: Kind) -> String {
    let result =
        |(title, ir): (&str, &str)| format!("=== {title}\n{}\n", step(ir.trim().into(), settings(kind)).unwrap());
    cases(file).map(result).collect()
}

#[test]
fn edits_are_as_expected() {
    expect_file!["expected/meaning.txt"].assert_eq(&results(MEANING, prepare, Kind::Cuda));
    expect_file!["expected/openmp.txt"].assert_eq(&results(OPENMP, mend, Kind::OpenMp));
    expect_file!["expected/openmp_link.txt"].assert_eq(&results(OPENMP_LINK, link, Kind::OpenMp));
    expect_file!["expected/repairs.txt"].assert_eq(&results(REPAIRS, repair, Kind::WholeProgram));
}

#[test]
fn refusals_are_as_expected() {
    let refusal = |ir: &str| repair(ir.into(), settings(Kind::WholeProgram)).unwrap_err();
    let all = cases(include_str!("cases/refusals.txt")).map(|(title, ir)| format!("=== {title}\n{}\n\n", refusal(ir)));
    expect_file!["expected/refusals.txt"].assert_eq(&all.collect::<String>());
}

#[test]
fn offloaded_code_that_needs_no_repair_gets_no_mark() {
    let ir = "@early = global ptr @late\n@late = global i8 0\n@param1 = global i8 0\ndeclare void @f(i32, ...)\n";
    for kind in [Kind::Cuda, Kind::RelocatableCuda, Kind::OpenMp] {
        assert_eq!(repair(ir.into(), settings(kind)).unwrap(), ir);
    }
}

#[test]
fn a_module_that_lacks_a_word_never_causes_a_panic() {
    let steps: [(_, Step, _); 4] = [
        (MEANING, prepare, Kind::Cuda),
        (OPENMP, mend, Kind::OpenMp),
        (OPENMP_LINK, link, Kind::OpenMp),
        (REPAIRS, repair, Kind::WholeProgram),
    ];
    for (file, step, kind) in steps {
        let mut refusals = 0;
        for (_, ir) in cases(file) {
            let words: Vec<_> = ir.split_inclusive([' ', '\n', '(', ')', ',']).collect();
            for gap in 0..words.len() {
                let damaged = [&words[..gap], &words[gap + 1..]].concat().concat();
                refusals += usize::from(step(damaged, settings(kind)).is_err());
            }
        }
        assert!(refusals > 0, "no damage was noticed");
    }
}

#[test]
fn each_part_of_an_initializer_must_reach_the_ptx() {
    let ir = r#"%S = type { i8, ptr, [2 x float], <{ i8, i16 }>, half, i128 }
@text = private constant [3 x i8] c"a\FF\00"
@unused = private constant i8 1
@s = global %S { i8 -1, ptr getelementptr (i8, ptr @text, i64 1), [2 x float] [float 0.0, float 0x7FF4000000000000],
                 <{ i8, i16 }> <{ i8 undef, i16 258 }>, half 0xH3C00, i128 18446744073709551616 }
@d = internal global double -2.5e-01
define void @f() {
  ret void
}
"#;
    let ptx = ".version 8.0\n.target sm_80\n.global .b8 text[3] = {97, 255};\n.global .f64 d = 0dBFD0000000000000;\n\
               .global .u64 s[6] = {255, generic(text)+1, 0x7FA0000000000000, 0x3C0000010200, 0, 1};";
    let check =
        |ir: &str, ptx: &str| check_initializers(ir, &ptxkit_ptx::parse(ptx).unwrap()).map_err(|it| it.to_string());
    assert_eq!(check(ir, ptx), Ok(()));
    for (right, wrong, place) in [
        ("{97, 255}", "{}", "`text`: PTX cannot hold the value at byte 0 "),
        ("generic(text)+1", "0", "`s`: PTX cannot hold the value at byte 8 "),
        ("generic(text)+1", "generic(d)", "byte 8 "),
        ("0x7FA0", "0x7FE0", "byte 22 "),
        ("0x3C0000010200", "0x3C0000020100", "byte 25 "),
        (", 0, 1}", "}", "byte 40 "),
        (".global .f64 d = 0dBFD0000000000000;", "", "`d`"),
    ] {
        assert!(check(ir, &ptx.replace(right, wrong)).is_err_and(|problem| problem.contains(place)), "{wrong}");
    }
    let offsets = "@a = global i8 0\n@t = global [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @t to i64)) to i32)]";
    assert!(check(offsets, ".version 8.0\n.target sm_80\n.global .u8 a;\n.global .b8 t[4] = {};").is_err());
}

#[test]
fn openmp_constructors_run_by_priority_and_destructors_in_reverse() {
    let entry = |(priority, name)| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}");
    let entries = [(65535, "a"), (101, "b"), (65535, "c")].map(entry).join(", ");
    let calls = |table| {
        let ir = format!("@llvm.global_{table} = appending global [3 x {{ i32, ptr, ptr }}] [{entries}]");
        let ir = link(ir, settings(Kind::OpenMp)).unwrap();
        ir.lines().filter_map(|line| line.strip_prefix("  call void @")).skip(1).collect::<String>()
    };
    assert_eq!([calls("ctors"), calls("dtors")], ["b()a()c()", "c()a()b()"]);
}

#[test]
fn only_generic_kernels_get_another_warp() {
    for (mode, workers, expected) in [(1, 128, 160), (1, 5, 64), (1, 1024, 1024), (2, 128, 128), (3, 5, 5)] {
        let environment = format!("@k_kernel_environment = constant %E {{ %C {{ i8 1, i8 0, i8 {mode}, i32 1 }} }}");
        let ir = format!(
            "{environment}\ndeclare void @k()\n!nvvm.annotations = !{{!7}}\n!7 = !{{ptr @k, !\"maxntidx\", i32 {workers}}}\n"
        );
        assert!(openmp::finish(ir).unwrap().ends_with(&format!("i32 {expected}}}\n")), "{mode} {workers}");
        let attribute = |threads| format!(r#""nvvm.maxntid"="{threads}""#);
        let ir = format!("{environment}\ndefine void @k() #0 {{\n}}\nattributes #0 = {{ {} }}\n", attribute(workers));
        assert!(openmp::finish(ir).unwrap().contains(&attribute(expected)), "{mode} {workers}");
    }
    let unknown =
        openmp::finish("@k_kernel_environment = constant %E zeroinitializer\ndeclare void @k()".into()).unwrap_err();
    assert!(unknown.to_string().contains("does not understand this form of kernel environment"));
}

#[test]
fn a_crash_of_the_back_end_becomes_one_line() {
    let unselected = "fatal error: error in backend: Cannot select: 0x55f4: f64 = fcanonicalize 0x55f5\n\
        In function: _Z1fd\nPLEASE submit a bug report\nStack dump:\n";
    let crash = "Stack dump:\n3.\tRunning pass 'NVPTX DAG' on function '@main'\n #0 0x7f llvm::sys\n\
        clang: error: clang frontend command failed with exit code 139\n";
    expect![[r#"
        clang cannot turn `f(double)` into PTX: it has no instruction for `fcanonicalize`
        clang cannot turn `main` into PTX: it crashed"#]]
    .assert_eq(&[unselected, crash].map(explain_back_end_failure).join("\n"));
}

#[test]
fn the_front_end_runs_again_only_for_variable_length_arrays() {
    let array = "a.c:1:6: error: variable length arrays are not supported for the current target\n";
    assert!(lacks_variable_length_arrays(array));
    assert!(!lacks_variable_length_arrays(
        "a.c:2:1: error: thread-local storage is not supported for the current target"
    ));
}

#[test]
fn the_fields_of_a_variadic_structure_are_put_together_again() {
    let ir = "%S = type { i32, double }
@s = global %S zeroinitializer, align 16
define void @f() {
  %a = load i32, ptr @s, align 16
  %b = load double, ptr getelementptr inbounds (%S, ptr @s, i32 0, i32 1), align 8
  call void (i32, ...) @v(i32 noundef 0, i32 noundef %a, double noundef %b, i32 %a, double %b)
}
";
    let regrouped = ir.replace("i32 %a, double %b", "ptr noundef byval({ [0 x <16 x i8>], <{ %S }> }) @s");
    assert_eq!(prepare(ir.into(), settings(Kind::WholeProgram)).unwrap(), regrouped.replace("noundef", ""));
}
