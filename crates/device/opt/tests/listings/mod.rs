//! Prints what each analysis finds.

use ptxkit_ir::{BasicBlockId, Function, FunctionId, Op, Program, Reg, Value, sign_extend};
use ptxkit_opt::analysis::{Address, CallGraph, Definitions, Dominators, Loops, predecessors};
use ptxkit_opt::shape::{Gang, Layout, Safepoint, Shape, Shapes};
use ptxkit_opt::ssa;

use crate::BLOCK_SIZE;

type Listing = fn(&Program) -> String;

pub const ALL: &[(&str, Listing)] = &[
    ("dominators", dominators),
    ("loops", loops),
    ("addresses", addresses),
    ("calls", calls),
    ("shapes", |it| shapes(it, Gang { block_size: BLOCK_SIZE, lanes: 8, layout: Layout::Linear })),
    ("shapes-of-packed-blocks", |it| shapes(it, Gang { block_size: [2, 3, 1], lanes: 8, layout: Layout::Along(0) })),
    ("safepoints", safepoints),
    ("slots", slots),
    ("resumed", resumed),
];

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" "))
}

/// The code, with a remark after each label and each op.
fn annotate(function: &Function, of_block: impl Fn(BasicBlockId) -> String, of_op: impl Fn(&Op) -> String) -> String {
    let line =
        |code: String, remark: String| format!("{code:<48} ; {remark}").trim_end_matches([' ', ';']).to_owned() + "\n";
    let mut text = String::new();
    for (id, block) in function.blocks.entries() {
        text += &line(format!("{id}: to {}", list(block.terminator.successors())), of_block(id));
        text.extend(block.instructions.iter().map(|it| line(format!("    {}", it.op), of_op(&it.op))));
    }
    text
}

fn dominators(program: &Program) -> String {
    let (kernel, tree) = (program.kernel(), Dominators::of(program.kernel()));
    let frontiers = tree.frontiers(&predecessors(kernel));
    let of_block = |id| {
        let above = list(kernel.blocks.ids().filter(|&other| tree.dominates(other, id)));
        format!("dominators {above}, frontier {}", list(&frontiers[id]))
    };
    annotate(kernel, of_block, |_| String::new())
}

fn loops(program: &Program) -> String {
    let (loops, edges) = (Loops::of(program.kernel()), predecessors(program.kernel()));
    let lines = loops.iter().map(|it| {
        let (indent, blocks) = ("    ".repeat(it.depth as usize - 1), list(it.blocks()));
        format!("{indent}{blocks}: innermost {}, reducible {}\n", it.is_innermost, it.is_reducible(&edges))
    });
    lines.collect()
}

fn addresses(program: &Program) -> String {
    let definitions = Definitions::of(program.kernel());
    let show = |Address { area, width, constant, terms }| {
        let terms = terms.iter().map(|term: &ptxkit_opt::analysis::Term| {
            format!(" + {} * {}{}", sign_extend(term.scale, width), if term.signed { "signed " } else { "" }, term.reg)
        });
        format!("{area:?}: {}{}", sign_extend(constant, width), String::from_iter(terms))
    };
    annotate(program.kernel(), |_| String::new(), |op| Address::of(op, &definitions).map(show).unwrap_or_default())
}

fn calls(program: &Program) -> String {
    let graph = CallGraph::of(program);
    let lines = program.functions.entries().map(|(id, function)| {
        let summary = graph.of_callee(id);
        let flags = [
            (graph.is_recursive[id], "recursive"),
            (summary.polls, "polls"),
            (summary.stops, "stops"),
            (summary.needs_warp, "needs_warp"),
            (summary.uses_stack, "uses_stack"),
            (summary.moves_stack, "moves_stack"),
        ];
        let flags = list(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        format!("{}: {} direct calls, {flags}\n", function.name, graph.call_counts[id])
    });
    lines.collect()
}

fn shapes(program: &Program, gang: Gang) -> String {
    let (kernel, shapes) = (program.kernel(), crate::shapes(program.kernel(), gang));
    let of_block = |id| match &shapes.flow.entries[id] {
        Some(entry) if !entry.waiting.is_empty() => format!("lanes wait at {}", list(&entry.waiting)),
        _ => String::new(),
    };
    annotate(kernel, of_block, |op| op.writes().iter().map(|&reg| shape(&shapes, kernel, reg)).collect())
}

fn shape(shapes: &Shapes, function: &Function, reg: Reg) -> String {
    let width = function.registers[reg];
    match (shapes.of_reg(reg), shapes.constants(Value::Reg(reg), width)) {
        (shape, _) if shape.is_uniform() => "uniform".to_owned(),
        (_, Some(constants)) => format!("constant {}", list(constants)),
        (Shape::Linear(linear), _) => {
            format!("linear {}", list(shapes.offsets(linear).iter().map(|&offset| sign_extend(offset, width))))
        }
        (other, _) => format!("{other:?}").to_lowercase(),
    }
}

fn safepoints(program: &Program) -> String {
    let found = Safepoint::find(program.kernel(), &CallGraph::of(program), true);
    let of_block = |id| if found[id] == Safepoint::None { String::new() } else { format!("{:?}", found[id]) };
    annotate(program.kernel(), of_block, |_| String::new())
}

/// What each region takes from the one before.
fn slots(program: &Program) -> String {
    let regions = ssa::split_regions(program.kernel(), BLOCK_SIZE, false, FunctionId(1)).expect("it has regions");
    let uses = regions
        .all
        .iter()
        .map(|it| format!("region: slots {}, may lack lanes {}\n", list(&it.slots), it.may_lack_lanes));
    regions.slots.iter().map(|slot| format!("{slot:?}\n")).chain(uses).collect()
}

/// The kernel, as it goes on from the head of its last loop.
fn resumed(program: &Program) -> String {
    let head = Loops::of(program.kernel()).iter().next().expect("it has a loop").head;
    program.display(FunctionId::KERNEL, &ssa::resume_at(program.kernel(), head)).to_string()
}
