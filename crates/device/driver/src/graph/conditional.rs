//! Conditional nodes, which run graphs of their own according to a value that kernels set.
//!
//! A condition's handle is the address of its value, so `cudaGraphSetConditional` is a store. A graph with such nodes
//! has only one executable at a time, whose launches take turns, so one word is enough.

use std::ffi::c_uint;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Address, Error, Result, require};
use ptxkit_memory::{Kind, MemoryTable, Range};
use ptxkit_schedule::Usage;

use super::plan::Plan;
use super::{Graph, Neighbours, Node, NodeKind};
use crate::queue::Gate;
use crate::trail::Trail;
use crate::{Context, Driver, Handle, Stream, allocation, output};

/// `CUgraphConditionalNodeType`.
const IF: c_uint = 0;
const WHILE: c_uint = 1;
const SWITCH: c_uint = 2;

/// A switch has at most this many bodies, so that a wild number is an error and does not use up the memory.
const MOST_BODIES: c_uint = 1 << 20;
const WORD: usize = size_of::<c_uint>();

/// What a conditional handle stands for.
pub(super) struct Condition {
    word: Arc<Range>,
    /// What each launch starts with. Without it, the value stays from the last launch.
    default: Option<c_uint>,
    context: Handle<Context>,
    has_node: AtomicBool,
    memory: Arc<MemoryTable>,
}

pub struct Conditional {
    condition: Arc<Condition>,
    kind: c_uint,
    /// The program gets the address of this array.
    bodies: Box<[Handle<Graph>]>,
}

/// One turn of a conditional node in a launch. The node's stream goes on when this is dropped.
struct Turn {
    driver: &'static Driver,
    node: Arc<Conditional>,
    bodies: Vec<Arc<Plan>>,
    /// The bodies' work cannot go in the node's stream, where later work is queued already.
    stream: Stream,
    _trail: Option<Trail>,
    _gate: Gate,
}

impl Driver {
    /// The null handle means the current context.
    pub fn create_condition(
        &self,
        graph: Handle<Graph>,
        context: Handle<Context>,
        value: c_uint,
        resets: bool,
    ) -> Result<Address> {
        let (graph, context) = (self.graph(graph)?, self.context(context)?);
        let word = self.memory.allocate(WORD as u64, Kind::Variable, context.owner).map_err(allocation::code_of)?;
        let (handle, default, memory) = (word.start(), resets.then_some(value), Arc::clone(&self.memory));
        word.store_word(0, WORD, value.into());
        let condition = Condition { word, default, context: context.handle, has_node: false.into(), memory };
        graph.conditions.lock().push(Arc::new(condition));
        Ok(handle)
    }

    /// Returns the node and its bodies, which stay where they are for as long as it exists.
    pub fn add_conditional_node(
        &self,
        graph: Handle<Graph>,
        after: Neighbours,
        (handle, context): (Address, Handle<Context>),
        kind: c_uint,
        body_count: c_uint,
    ) -> Result<(Handle<Node>, *const Handle<Graph>)> {
        require(matches!((kind, body_count), (IF, 1 | 2) | (WHILE, 1) | (SWITCH, 1..=MOST_BODIES)))?;
        let in_graph =
            |graph| self.graph(graph).ok()?.conditions.lock().iter().find(|it| it.word.start() == handle).cloned();
        let condition = self.with_parents(graph).find_map(in_graph).ok_or(Error::INVALID_VALUE)?;
        require(condition.context == self.context(context)?.handle)?;
        self.check_dependencies(graph, &after, &NodeKind::Empty)?;
        require(!condition.has_node.swap(true, Ordering::Relaxed))?;
        let bodies = Box::from_iter((0..body_count).map(|_| self.graphs.add(Graph::inside(graph))));
        let conditional = Arc::new(Conditional { condition, kind, bodies });
        let bodies = conditional.bodies.as_ptr();
        Ok((self.add_node(graph, after, NodeKind::Conditional(conditional))?, bodies))
    }

    pub(super) fn submit_conditional(
        &'static self,
        node: &Arc<Conditional>,
        bodies: &[Arc<Plan>],
        stream: &Stream,
    ) -> Result<()> {
        let trail = self.tool.map(Trail::new).inspect(|trail| trail.follow(stream.track()));
        let (inner, (gate, end)) = (stream.inner(trail.as_ref().map(|trail| trail.track)), Gate::new());
        let (node, bodies) = (Arc::clone(node), bodies.to_vec());
        let turn = Turn { driver: self, node, bodies, stream: inner, _trail: trail, _gate: gate };
        stream.submit(None, move |context| turn.decide(context))?;
        stream.submit(Some(end), |_| ()).map(drop)
    }
}

impl Turn {
    /// Queues the body that the condition now picks, and after it whatever comes next.
    fn decide(self, context: &Context) {
        let value = self.node.condition.word.load_word(0, WORD) as usize;
        let index = if self.node.kind == SWITCH { value } else { (value == 0).into() };
        let Some(body) = self.bodies.get(index) else { return self.end() };
        let (stream, submitted) = (self.stream.clone(), self.driver.submit_plan(body, &self.stream));
        let fail = |error| {
            context
                .fail(error, || output::explain_fault(&format!("cannot run the body of a conditional node: {error}")))
        };
        submitted.unwrap_or_else(fail);
        let next = move |context: &Context| if self.node.kind == WHILE { self.decide(context) } else { self.end() };
        stream.submit(None, next).map(drop).unwrap_or_else(fail);
    }

    /// The tool has heard of the later work before that of the bodies, and so cannot be told of their order.
    fn end(self) {
        self.stream.announce().inspect(|work| work.uses(Usage::Signal, 0, 0));
    }
}

impl Conditional {
    pub(super) fn bodies(&self) -> &[Handle<Graph>] {
        &self.bodies
    }

    /// Lets another node have the condition.
    pub(super) fn release_condition(&self) {
        self.condition.has_node.store(false, Ordering::Relaxed);
    }

    /// Queues what starts a launch: the condition's default, if it has one.
    pub(super) fn reset(&self, stream: &Stream) -> Result<()> {
        let (word, Some(value)) = (Arc::clone(&self.condition.word), self.condition.default) else { return Ok(()) };
        stream.submit(None, move |_| word.store_word(0, WORD, value.into())).map(drop)
    }

    /// Refuses what a body may not hold, at any depth.
    pub(super) fn check_inner(&self, operation: &NodeKind) -> Result<()> {
        use NodeKind::{Child, Conditional, Copy, Empty, Fill, Kernel};
        match operation {
            Kernel(call) if call.context() == self.condition.context => return Ok(()),
            Copy(_) | Fill(_) | Empty | Child(..) | Conditional(_) => return Ok(()),
            Kernel(_) => say("the kernels in a conditional node must be in the context of its handle"),
            _ => say("a conditional node may hold only kernels, copies, fills, and child, empty and conditional nodes"),
        }
        Err(Error::INVALID_VALUE)
    }

    /// Whether an instantiated graph can take the change.
    pub(super) fn may_become(&self, new: &Self) -> bool {
        let shape = |it: &Self| (it.kind, it.bodies.len(), it.condition.context);
        shape(self) == shape(new)
    }
}

impl Condition {
    pub(super) fn check_used(&self) -> Result<()> {
        require(self.has_node.load(Ordering::Relaxed))
            .inspect_err(|_| say("the graph has a conditional handle that no conditional node uses"))
    }
}

impl Drop for Condition {
    fn drop(&mut self) {
        // The range has gone already if its context went first.
        _ = self.memory.free(self.word.start(), &[Kind::Variable]);
    }
}
