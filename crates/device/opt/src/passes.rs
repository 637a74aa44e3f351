//! Runs passes by name, so that each can be switched off and its result shown.

use std::sync::LazyLock;

use ptxkit_ir::{Function, FunctionId, Program, verify_function_after};

use crate::checks::{Sizes, cluster_loads, hoist_checks, insert_checks, merge_checks};
use crate::shape::{Setting, Shapes};
use crate::ssa::{
    close_loops, construct, convert_divisions, convert_ifs, merge_blocks, number_values, remove_dead_values,
};

/// The passes that compiled code is right without.
pub const OPTIONAL_PASSES: [&str; 13] = [
    "inline",
    "unroll-copies",
    "promote-slots",
    "number-values",
    "convert-ifs",
    "separate-inductions",
    "sink-nan-fixes",
    "split-regions",
    "speculate",
    "insert-checks",
    "merge-checks",
    "hoist-checks",
    "cluster-loads",
];

/// Each round mostly finds only what the last one has uncovered.
const MOST_ROUNDS: usize = 6;
const MOST_WATERFALLS: usize = 8;

/// Comma-separated names of passes to leave out. It is part of the key of compiled code.
pub static SKIPPED_PASSES: LazyLock<String> = LazyLock::new(|| names_in("PTXKIT_JIT_SKIP"));
static SHOWN_PASSES: LazyLock<String> = LazyLock::new(|| std::env::var("PTXKIT_JIT_DUMP").unwrap_or_default());

fn names_in(variable: &str) -> String {
    let names = std::env::var(variable).unwrap_or_default();
    for name in names.split_terminator(',').filter(|name| !OPTIONAL_PASSES.contains(name)) {
        log::warn!("{variable}: `{name}` is not one of {}", OPTIONAL_PASSES.join(", "));
    }
    names
}

pub fn is_enabled(pass: &str) -> bool {
    !SKIPPED_PASSES.split(',').any(|name| name == pass)
}

/// The passes for one function of a program.
#[derive(Clone, Copy)]
pub struct Passes<'a> {
    pub program: &'a Program,
    pub id: FunctionId,
}

impl Passes<'_> {
    /// Runs a pass that keeps SSA form.
    pub fn run(self, name: &str, function: &mut Function, pass: impl FnOnce(&mut Function)) {
        if is_enabled(name) || !OPTIONAL_PASSES.contains(&name) {
            pass(function);
            verify_function_after(name, function, self.program);
            if SHOWN_PASSES.split(',').any(|shown| shown == name || shown == "all") {
                log::info!("after {name}:{}", self.program.display(self.id, function));
            }
        }
    }

    /// Runs a pass that tells whether it has changed the function, which is then brought back into SSA form.
    pub fn rewrite(self, name: &str, function: &mut Function, pass: impl FnOnce(&mut Function) -> bool) -> bool {
        let mut has_changed = false;
        self.run(name, function, |function| {
            has_changed = pass(function);
            if has_changed {
                construct(function);
            }
        });
        has_changed
    }

    pub fn simplify(self, function: &mut Function) {
        let mut has_more = true;
        for round in 0..MOST_ROUNDS {
            if !std::mem::take(&mut has_more) {
                break;
            }
            self.run("number-values", function, |function| has_more = number_values(function));
            self.run("remove-dead-values", function, remove_dead_values);
            if round + 1 < MOST_ROUNDS {
                has_more |= self.rewrite("merge-blocks", function, merge_blocks);
                has_more |= self.rewrite("convert-ifs", function, convert_ifs);
            }
        }
    }

    /// Adds [waterfalls](crate::speculate) to a region whose threads need no lock step. Tells whether there are any.
    pub fn speculate(self, function: &mut Function, setting: Setting<'_>) -> bool {
        let mut copy = function.clone();
        if self.rewrite("convert-ifs", &mut copy, convert_divisions) {
            self.simplify(&mut copy);
        }
        let add_one = |function: &mut Function| {
            let (mut closed, shapes) = closed_with_shapes(function, setting);
            crate::speculate(&mut closed, &shapes).then(|| *function = closed).is_some()
        };
        let mut count = 0;
        while count < MOST_WATERFALLS && self.rewrite("speculate", &mut copy, add_one) {
            self.simplify(&mut copy);
            count += 1;
        }
        (count > 0).then(|| *function = copy).is_some()
    }

    /// Gives the accesses their guards. Those in the blocks that are `worth_checking` get checks of their own.
    pub fn guard_accesses(
        self,
        function: &mut Function,
        setting: Setting<'_>,
        sizes: Sizes,
        worth_checking: impl Fn(ptxkit_ir::BasicBlockId) -> bool,
    ) {
        self.run("insert-checks", function, |function| insert_checks(function, sizes, worth_checking));
        self.run("merge-checks", function, merge_checks);
        let hoist = |function: &mut Function| hoist_checks(function, &closed_with_shapes(function, setting).1);
        if function.ops().any(|op| matches!(op, ptxkit_ir::Op::Check(_)))
            && self.rewrite("hoist-checks", function, hoist)
        {
            self.simplify(function);
        }
        self.run("cluster-loads", function, cluster_loads);
    }
}

/// A copy with its loops closed, in which a register has the shape that it has within the loop that writes it.
fn closed_with_shapes(function: &Function, setting: Setting<'_>) -> (Function, Shapes) {
    let mut closed = function.clone();
    close_loops(&mut closed);
    if !setting.is_kernel {
        crate::split::join_returns(&mut closed);
    }
    let shapes = Shapes::of(&closed, setting);
    (closed, shapes)
}
