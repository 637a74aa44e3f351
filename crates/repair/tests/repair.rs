//! Each file in `cases` holds modules, and its namesake in `expected` what comes of them; `UPDATE_EXPECT=1` rewrites
//! those. That the repaired code runs rightly is for the programs `cases/device/repair_*` to show.

use expect_test::{expect, expect_file};
use ptxkit_repair::{
    Kind, explain_back_end_failure, has_variadic_structures, lacks_variable_length_arrays, regroup_variadic_structures,
    repair,
};

const REPAIRS: &str = include_str!("cases/repairs.txt");

fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

#[test]
fn repairs_are_as_expected() {
    let repaired =
        |(title, ir): (&str, &str)| format!("=== {title}\n{}\n", repair(ir.trim(), Kind::WholeProgram).unwrap());
    expect_file!["expected/repairs.txt"].assert_eq(&cases(REPAIRS).map(repaired).collect::<String>());
}

#[test]
fn refusals_are_as_expected() {
    let refused = |(title, ir)| format!("=== {title}\n{}\n\n", repair(ir, Kind::WholeProgram).unwrap_err());
    let all: String = cases(include_str!("cases/refusals.txt")).map(refused).collect();
    expect_file!["expected/refusals.txt"].assert_eq(&all);
}

#[test]
fn offloaded_code_keeps_its_list_of_constructors() {
    let (_, ir) = cases(REPAIRS).find(|(title, _)| *title == "constructors").unwrap();
    assert!(repair(ir, Kind::Offload).unwrap().starts_with(ir));
}

#[test]
fn a_module_that_lacks_a_word_never_causes_a_panic() {
    for (_, ir) in cases(REPAIRS) {
        let words: Vec<_> = ir.split_inclusive([' ', '\n', '(', ')', ',']).collect();
        for gap in 0..words.len() {
            let damaged = [&words[..gap], &words[gap + 1..]].concat().concat();
            assert!(repair(&damaged, Kind::WholeProgram).unwrap().contains("marked"));
        }
    }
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
    let regrouped = regroup_variadic_structures(ir);
    assert_eq!(regrouped, ir.replace("i32 %a, double %b", "ptr noundef byval({ [0 x <16 x i8>], <{ %S }> }) @s"));
    assert!(has_variadic_structures(ir) && !has_variadic_structures(&regrouped));
}
