//! File tests of the passes. Each `files/NAME.ir` starts with `; pass: PASS`.
//!
//! `NAME.out` holds what the pass makes of it, and `UPDATE_EXPECT=1` rewrites that. A file with the line `; unchanged`
//! has none: the pass must leave it alone.

use std::fs;

use ptxkit_ir::{Function, FunctionId, Program, order_blocks, verify};
use ptxkit_opt::simplify::{fold_constants, known_from_block_size, remove_dead_code};
use ptxkit_opt::{fold_offsets, inline_calls, reuse_registers, split_at_stops};

type Pass = fn(&mut Program);

const PASSES: [(&str, Pass); 7] = [
    ("fold-constants", |it| fold_constants(kernel(it), |op| known_from_block_size(op, [64, 1, 1]))),
    ("remove-dead-code", |it| remove_dead_code(kernel(it))),
    ("fold-offsets", |it| kernel(it).blocks.iter_mut().for_each(fold_offsets)),
    ("reuse-registers", |it| reuse_registers(kernel(it), [])),
    ("split-at-stops", |it| split_at_stops(kernel(it))),
    ("mark-widened", |it| ptxkit_opt::mark_widened_atomics(kernel(it))),
    ("inline", |it| {
        *kernel(it) = inline_calls(&it.clone(), &mut it.site_count).unwrap();
        order_blocks(kernel(it)).unwrap();
    }),
];

fn kernel(program: &mut Program) -> &mut Function {
    &mut program.functions[FunctionId::KERNEL]
}

#[test]
fn each_pass_fires_where_it_should_and_nowhere_else() {
    let mut fired = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "out") {
            continue;
        }
        let (text, name) = (fs::read_to_string(&path).unwrap(), path.display());
        let header = text.lines().next().and_then(|line| line.strip_prefix("; pass: "));
        let (pass, run) = PASSES.into_iter().find(|(pass, _)| Some(*pass) == header).expect("a known pass");
        let mut program: Program = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(verify(&program), Ok(()), "{name}");
        let before = program.to_string();
        run(&mut program);
        assert_eq!(verify(&program), Ok(()), "{name}, after the pass");
        if text.lines().any(|line| line == "; unchanged") {
            assert_eq!(program.to_string(), before, "{name}");
        } else {
            assert_ne!(program.to_string(), before, "{name}");
            expect_test::expect_file![path.with_extension("out")].assert_eq(&program.to_string());
            fired.push(pass);
        }
    }
    assert_eq!(PASSES.iter().find(|(pass, _)| !fired.contains(pass)).map(|(pass, _)| pass), None, "it has no test");
}
