//! File tests of the passes and the analyses.
//!
//! Each `files/NAME.ir` starts with `; pass: PASS` or `; analysis: ANALYSIS`. A line `; after: PASS...` names passes that
//! prepare the input. `NAME.out` holds the result, and `UPDATE_EXPECT=1` rewrites that. A file with the line
//! `; unchanged` has none: the pass must leave it alone.

mod listings;

use std::collections::BTreeSet;
use std::fs;

use ptxkit_ir::{Function, FunctionId, Id, Program, verify};
use ptxkit_opt::analysis::CallGraph;
use ptxkit_opt::checks::{self, Sizes};
use ptxkit_opt::shape::{Gang, Setting, Shapes};
use ptxkit_opt::simplify::{fold_constants, known_from_block_size, remove_dead_code};
use ptxkit_opt::{Goal, Passes, Start, Unit, fold_offsets, reuse_registers, ssa};

type Pass = fn(&mut Program);

const BLOCK_SIZE: [u32; 3] = [64, 1, 1];

const PASSES: &[(&str, Pass)] = &[
    ("fold-constants", |it| fold_constants(kernel(it), |op| known_from_block_size(op, BLOCK_SIZE))),
    ("remove-dead-code", |it| remove_dead_code(kernel(it))),
    ("fold-offsets", |it| kernel(it).blocks.iter_mut().for_each(fold_offsets)),
    ("reuse-registers", |it| reuse_registers(kernel(it), [])),
    ("mark-widened", |it| ptxkit_opt::mark_widened_atomics(kernel(it))),
    ("construct", |it| ssa::construct(kernel(it))),
    ("number-values", |it| _ = ssa::number_values(kernel(it))),
    ("remove-dead-values", |it| ssa::remove_dead_values(kernel(it))),
    ("merge-blocks", |it| rewrite(it, ssa::merge_blocks)),
    ("convert-ifs", |it| rewrite(it, ssa::convert_ifs)),
    ("unroll-copies", |it| rewrite(it, ssa::unroll_copies)),
    ("promote-slots", |it| rewrite(it, ssa::promote_slots)),
    ("settle-frame", |it| ssa::settle_frame(kernel(it), true)),
    ("separate-inductions", |it| rewrite(it, ssa::separate_inductions)),
    ("sink-nan-fixes", |it| ssa::sink_nan_fixes(kernel(it))),
    ("mark-rereads", |it| ssa::mark_rereads(kernel(it))),
    ("close-loops", |it| ssa::close_loops(kernel(it))),
    ("resolve-calls", |it| with_program(it, ssa::resolve_calls)),
    ("inline", inline),
    ("split-at-stops", |it| with_program(it, |kernel, it| ptxkit_opt::split_at_stops(kernel, &CallGraph::of(it)))),
    ("split-regions", split_regions),
    ("speculate", |it| {
        with_program(it, |kernel, it| {
            _ = Passes { program: it, id: FunctionId::KERNEL }.speculate(kernel, setting(Gang::warp(BLOCK_SIZE)))
        })
    }),
    ("insert-checks", insert_checks),
    ("merge-checks", |it| checks::merge_checks(kernel(it))),
    ("cluster-loads", |it| checks::cluster_loads(kernel(it))),
    ("hoist-checks", |it| rewrite(it, |kernel| checks::hoist_checks(kernel, &shapes(kernel, Gang::warp(BLOCK_SIZE))))),
    ("remove-checks", |it| with_program(it, |kernel, it| checks::remove_checks(kernel, it.kernel()))),
];

fn kernel(program: &mut Program) -> &mut Function {
    &mut program.functions[FunctionId::KERNEL]
}

fn with_program(program: &mut Program, pass: impl FnOnce(&mut Function, &Program)) {
    let before = program.clone();
    pass(kernel(program), &before);
}

/// Runs a pass that tells whether it has fired. If it has, the result is tidied as the JIT would.
fn rewrite(program: &mut Program, pass: fn(&mut Function) -> bool) {
    with_program(program, |kernel, program| {
        let passes = Passes { program, id: FunctionId::KERNEL };
        if passes.rewrite("the pass", kernel, pass) {
            passes.simplify(kernel);
        }
    });
}

fn setting(gang: Gang) -> Setting<'static> {
    let (may_lack_lanes, is_uniform_parameter) = (!gang.is_always_full(), &|_| false);
    Setting { gang, is_kernel: true, may_lack_lanes, has_local_pointers: false, is_uniform_parameter }
}

fn shapes(kernel: &Function, gang: Gang) -> Shapes {
    Shapes::of(kernel, setting(gang))
}

/// The choice of what to inline is the optimiser's, so all of that runs. Only the kernel is replaced.
fn inline(program: &mut Program) {
    let goal = Goal { start: Start::KERNEL, block_size: BLOCK_SIZE, budget: usize::MAX };
    *kernel(program) = Unit::optimise(program, &CallGraph::of(program), goal).program.kernel().clone();
}

/// The regions become functions after the program's own.
fn split_regions(program: &mut Program) {
    let first = FunctionId::new(program.functions.len());
    let regions = ssa::split_regions(program.kernel(), BLOCK_SIZE, false, first);
    regions.into_iter().flat_map(|it| it.all).for_each(|region| _ = program.functions.push(region.function));
}

fn insert_checks(program: &mut Program) {
    let (shared, local, parameters) =
        (program.info.dynamic_shared_address(), program.kernel().frame.size, program.info.parameter_bytes);
    checks::insert_checks(kernel(program), Sizes { block_size: BLOCK_SIZE, shared, local, parameters }, |_| true);
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> T {
    table.iter().find(|(own, _)| *own == name).unwrap_or_else(|| panic!("nothing is called `{name}`")).1
}

#[test]
fn each_pass_fires_where_it_should_and_nowhere_else() {
    let mut tested = BTreeSet::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "out") {
            continue;
        }
        let (text, name) = (fs::read_to_string(&path).unwrap(), path.display());
        let setting = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        let mut program: Program = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(verify(&program), Ok(()), "{name}");
        let mut run = |pass: &str| {
            let before = program.to_string();
            named(PASSES, pass)(&mut program);
            assert_eq!(verify(&program), Ok(()), "{name}, after {pass}");
            before
        };
        setting("; after:").unwrap_or_default().split_whitespace().for_each(|pass| _ = run(pass));
        let expected = expect_test::expect_file![path.with_extension("out")];
        if let Some(analysis) = setting("; analysis: ") {
            expected.assert_eq(&named(listings::ALL, analysis)(&program));
            tested.insert((analysis.to_owned(), true));
            continue;
        }
        let (pass, fires) = (setting("; pass: ").expect("a pass"), setting("; unchanged").is_none());
        let before = run(pass);
        if fires {
            assert_ne!(program.to_string(), before, "{name}");
            expected.assert_eq(&program.to_string());
        } else {
            assert_eq!(program.to_string(), before, "{name}");
        }
        tested.insert((pass.to_owned(), fires));
    }
    let passes = PASSES.iter().map(|(pass, _)| *pass).chain(ptxkit_opt::OPTIONAL_PASSES);
    let wanted =
        passes.flat_map(|pass| [(pass, true), (pass, false)]).chain(listings::ALL.iter().map(|it| (it.0, true)));
    let missing = Vec::from_iter(wanted.filter(|&(name, fires)| !tested.contains(&(name.to_owned(), fires))));
    assert_eq!(missing, [], "these have no case in which they fire (true), or none in which they must not (false)");
}
