//! The call graph, and what each function may do together with all that it can call.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use ptxkit_ir::{
    Call, Callee, Control, Function, FunctionId, Id, IdVec, Op, Program, Space, Special, SystemCall, Terminator,
    waiting_latches,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub polls: bool,
    /// It may have to wait for other threads, or end some that its caller has.
    pub stops: bool,
    /// It counts on the lanes of a warp running in lock step.
    pub needs_warp: bool,
    /// It has a frame, or accesses local memory as such.
    pub uses_stack: bool,
    /// It moves the top of the stack itself, as with `alloca`.
    pub moves_stack: bool,
}

pub struct CallGraph {
    /// The functions, and then a node for the indirect calls with each number of arguments.
    summaries: Vec<Summary>,
    indirect: FxHashMap<usize, NodeIndex>,
    never_returns: IdVec<FunctionId, bool>,
    pub is_recursive: IdVec<FunctionId, bool>,
    /// How many direct calls of each function there are.
    pub call_counts: IdVec<FunctionId, u32>,
}

impl std::ops::BitOrAssign for Summary {
    fn bitor_assign(&mut self, other: Self) {
        self.polls |= other.polls;
        self.stops |= other.stops;
        self.needs_warp |= other.needs_warp;
        self.uses_stack |= other.uses_stack;
        self.moves_stack |= other.moves_stack;
    }
}

impl CallGraph {
    pub fn of(program: &Program) -> Self {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes = Vec::from_iter(program.functions.iter().map(|_| graph.add_node(())));
        let (mut indirect, mut call_counts) = (FxHashMap::default(), program.functions.table(0));
        for &id in program.callable.values() {
            let any = *indirect.entry(program.functions[id].parameters.len()).or_insert_with(|| graph.add_node(()));
            graph.add_edge(any, nodes[id.index()], ());
        }
        let summaries = vec![Summary::default(); graph.node_count()];
        let (is_recursive, no_calls) = (program.functions.table(false), call_counts.clone());
        let never_returns = program
            .functions
            .iter()
            .map(|it| it.blocks.iter().all(|block| block.terminator != Terminator::Return))
            .collect();
        let mut calls = Self { summaries, indirect, never_returns, is_recursive, call_counts: no_calls };
        for (function, &node) in program.functions.iter().zip(&nodes) {
            for call in function.ops().filter_map(|op| if let Op::Call(call) = op { Some(call) } else { None }) {
                calls.node_of(call).into_iter().for_each(|callee| _ = graph.add_edge(node, callee, ()));
                if let Callee::Direct(callee) = call.callee {
                    call_counts[callee] += 1;
                }
            }
        }
        // Callees come first. Whether a loop waits depends on what its callees poll, hence the two rounds.
        for component in kosaraju_scc(&graph) {
            let functions =
                || component.iter().filter(|node| node.index() < nodes.len()).map(|it| FunctionId::new(it.index()));
            let is_cycle = component.len() > 1 || graph.contains_edge(component[0], component[0]);
            functions().for_each(|id| calls.is_recursive[id] = is_cycle);
            for _ in 0..=usize::from(is_cycle) {
                let mut summary = Summary::default();
                let callees = component.iter().flat_map(|&node| graph.neighbors(node));
                callees.for_each(|callee| summary |= calls.summaries[callee.index()]);
                for id in functions() {
                    let function = &program.functions[id];
                    summary |= calls.of_function(function);
                    summary.stops |= function.blocks.iter().any(|block| calls.ends_threads(block));
                }
                component.iter().for_each(|node| calls.summaries[node.index()] = summary);
            }
        }
        Self { call_counts, ..calls }
    }

    pub fn of_callee(&self, id: FunctionId) -> Summary {
        self.summaries[id.index()]
    }

    /// For a function whose callees are the program's.
    pub fn of_function(&self, function: &Function) -> Summary {
        let mut summary = Summary { uses_stack: function.frame.size > 0, ..Summary::default() };
        function.ops().for_each(|op| summary |= self.of_op(op));
        summary.stops = summary.stops || summary.polls && !self.waiting_latches(function).is_empty();
        summary
    }

    pub fn waiting_latches(&self, function: &Function) -> Vec<ptxkit_ir::BasicBlockId> {
        waiting_latches(function, |call| self.of_op(call).polls)
    }

    /// Whether every live lane of the warp has to be at the op.
    pub fn must_gather(&self, op: &Op) -> bool {
        let summary = self.of_op(op);
        op.effects().control == Control::Barrier || op.enters_function() && (summary.stops || summary.moves_stack)
    }

    /// Whether threads can get to an exit at the end of the block. Compilers put one after what does not return.
    pub fn ends_threads(&self, block: &ptxkit_ir::BasicBlock) -> bool {
        let is_final = |op: &Op| match op {
            Op::Call(call) if let Callee::Direct(id) = call.callee => self.never_returns[id],
            Op::Call(call) => matches!(call.callee, Callee::System(SystemCall::AssertFail)),
            _ => matches!(op, Op::Trap),
        };
        block.terminator == Terminator::Exit && !block.instructions.iter().any(|it| is_final(&it.op))
    }

    pub fn of_op(&self, op: &Op) -> Summary {
        let effects = op.effects();
        let needs_warp = match op {
            Op::Call(call) if op.enters_function() => {
                return self.node_of(call).map_or_else(Summary::default, |node| self.summaries[node.index()]);
            }
            Op::Call(call) => matches!(call.callee, Callee::System(SystemCall::MultiplyMatrices(_))),
            Op::Special { special, .. } => *special == Special::ActiveMask,
            // Code from before Volta passes values within a warp through volatile accesses, with no barrier.
            Op::Load { access, .. } | Op::Store { access, .. } => {
                !access.semantics.is_weak() && access.space != Space::Local
            }
            _ => effects.control == Control::Collective,
        };
        Summary {
            polls: effects.polls,
            stops: effects.sleeps || matches!(effects.control, Control::Barrier | Control::Collective),
            needs_warp,
            uses_stack: effects.control == Control::Stack || op.access().is_some_and(|it| it.space == Space::Local),
            moves_stack: effects.control == Control::Stack,
        }
    }

    fn node_of(&self, call: &Call) -> Option<NodeIndex> {
        match call.callee {
            Callee::Direct(id) => Some(NodeIndex::new(id.index())),
            Callee::Indirect(_) => self.indirect.get(&call.arguments.len()).copied(),
            Callee::System(_) => None,
        }
    }
}
