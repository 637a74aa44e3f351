//! Instantiated graphs. A launch queues the nodes in its stream, one after another, in an order that the edges allow.

use std::collections::BTreeSet;
use std::ffi::c_uint;
use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Error, Result, require};

use super::{Entry, Graph, Node, NodeKind};
use crate::queue::Mark;
use crate::trail::Trail;
use crate::{Driver, Handle, Stream};

/// `CUgraphInstantiate_flags`.
mod flag {
    pub const AUTO_FREE: u64 = 1;
    pub const UPLOAD: u64 = 2;
    pub const DEVICE_LAUNCH: u64 = 4;
    pub const NODE_PRIORITY: u64 = 8;
}

/// `CUgraphExecUpdateResult`.
mod update {
    pub const SUCCESS: u32 = 0;
    pub const ERROR: u32 = 1;
    pub const TOPOLOGY_CHANGED: u32 = 2;
    pub const NODE_TYPE_CHANGED: u32 = 3;
    pub const PARAMETERS_CHANGED: u32 = 5;
    pub const UNSUPPORTED_FUNCTION_CHANGE: u32 = 7;
    pub const ATTRIBUTES_CHANGED: u32 = 8;
}

pub struct Executable {
    flags: u64,
    /// Queued launches share it, and keep the one that they started with.
    plan: Mutex<Arc<Plan>>,
    latest_launch: Mutex<Option<Mark>>,
    /// For the tool: it follows all the launches so far.
    trail: Option<Trail>,
}

/// `CUgraphExecUpdateResultInfo`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct UpdateOutcome {
    pub result: c_uint,
    pub node: Handle<Node>,
    pub dependency: Handle<Node>,
}

#[derive(Clone)]
struct Plan {
    /// In the order of their nodes' handles.
    steps: Vec<Step>,
    /// Indices of steps, each after its dependencies.
    order: Vec<usize>,
}

#[derive(Clone)]
struct Step {
    node: Handle<Node>,
    operation: NodeKind,
    child: Option<Plan>,
    dependencies: Vec<usize>,
    is_enabled: bool,
}

impl Driver {
    pub fn instantiate(&self, handle: Handle<Graph>, flags: u64) -> Result<Handle<Executable>> {
        require(flags & !(flag::AUTO_FREE | flag::UPLOAD | flag::DEVICE_LAUNCH | flag::NODE_PRIORITY) == 0)?;
        if flags & flag::DEVICE_LAUNCH != 0 {
            say("a graph cannot be launched from a kernel on the CPU device");
            return Err(Error::NOT_SUPPORTED);
        }
        self.check_no_capture_into(handle)?;
        let graph = self.graph(handle)?;
        let mut instance = graph.latest_instance.lock();
        require(!graph.has_memory_nodes() || instance.is_none_or(|instance| self.executable(instance).is_err()))?;
        let (flags, plan) = (flags & !flag::UPLOAD, Mutex::new(Arc::new(self.plan(handle)?)));
        let executable = Executable { flags, plan, latest_launch: Mutex::default(), trail: self.tool.map(Trail::new) };
        Ok(*instance.insert(self.executables.add(executable)))
    }

    /// Launches that are queued still run.
    pub fn destroy_executable(&self, handle: Handle<Executable>) -> Result<()> {
        self.executables.remove(handle).map(drop).or(Err(Error::INVALID_VALUE))
    }

    pub fn executable_flags(&self, handle: Handle<Executable>) -> Result<u64> {
        Ok(self.executable(handle)?.flags)
    }

    pub fn launch_graph(&self, handle: Handle<Executable>, stream: Handle<Stream>) -> Result<()> {
        let (executable, stream) = (self.executable(handle)?, self.stream(stream)?);
        let mut latest_launch = executable.latest_launch.lock();
        let plan = Arc::clone(&executable.plan.lock());
        let is_unfreed =
            |step: &Step| matches!(&step.operation, NodeKind::Allocate(it) if self.ordered_allocations.is_lent(it));
        require(executable.flags & flag::AUTO_FREE != 0 || !plan.steps.iter().any(is_unfreed))?;
        log::debug!(target: crate::LOG_TARGET, "launching a graph of {} nodes", plan.steps.len());
        if let Some(earlier) = latest_launch.take().filter(|earlier| !earlier.is_reached()) {
            stream.submit(Some(earlier), |_| ())?;
        }
        stream.tell_in_order(|_, track| executable.trail.iter().for_each(|trail| trail.precede(track)));
        let submitted = self.submit_plan(&plan, &stream);
        stream.tell_in_order(|_, track| executable.trail.iter().for_each(|trail| trail.follow(track)));
        // The plan keeps the graph's own memory alive.
        *latest_launch = Some(stream.submit(None, move |_| drop(plan))?);
        submitted
    }

    /// Gives the executable the parameters of a graph of the same shape, or leaves it as it is and tells why.
    pub fn update_executable(&self, handle: Handle<Executable>, graph: Handle<Graph>) -> (UpdateOutcome, Result<()>) {
        let (executable, new) = match self.executable(handle).and_then(|it| Ok((it, self.plan(graph)?))) {
            Ok(both) => both,
            Err(error) => return (UpdateOutcome::at(update::ERROR, Handle::NULL), Err(error)),
        };
        let mut plan = executable.plan.lock();
        match plan.updated(new) {
            Ok(updated) => *plan = Arc::new(updated),
            Err(outcome) => return (outcome, Err(Error::GRAPH_EXEC_UPDATE_FAILURE)),
        }
        (UpdateOutcome::at(update::SUCCESS, Handle::NULL), Ok(()))
    }

    /// Changes one node of the executable, and not of its graph. `make` is given what the node does now.
    pub fn update_step(
        &self,
        handle: Handle<Executable>,
        node: Handle<Node>,
        make: impl FnOnce(&NodeKind) -> Result<NodeKind>,
    ) -> Result<()> {
        self.with_step(handle, node, |step| {
            let operation = make(&step.operation)?;
            if let (NodeKind::Copy(old), NodeKind::Copy(new)) = (&step.operation, &operation) {
                require(old.is_one_row() && new.is_one_row())?;
            }
            let child = self.child_plan(&operation)?;
            *step = step.updated(Step { operation, child, ..step.clone() }).or(Err(Error::INVALID_VALUE))?;
            Ok(())
        })
    }

    /// Returns whether the node is enabled, after any `change`.
    pub fn enable_step(&self, handle: Handle<Executable>, node: Handle<Node>, change: Option<bool>) -> Result<bool> {
        self.with_step(handle, node, |step| {
            require(matches!(step.operation, NodeKind::Kernel(_) | NodeKind::Copy(_) | NodeKind::Fill(_)))?;
            step.is_enabled = change.unwrap_or(step.is_enabled);
            Ok(step.is_enabled)
        })
    }

    /// A tool is told of only the order that the edges give: each step has a track of its own.
    fn submit_plan(&self, plan: &Plan, stream: &Stream) -> Result<()> {
        let trails =
            Vec::from_iter(self.tool.into_iter().flat_map(|tool| plan.steps.iter().map(move |_| Trail::new(tool))));
        let submitted = plan.order.iter().try_for_each(|&index| {
            let step = &plan.steps[index];
            let branch = trails.get(index).map(|trail| {
                trail.follow(stream.track());
                step.dependencies.iter().for_each(|&dependency| trail.follow(trails[dependency].track));
                stream.branch(trail.track)
            });
            let stream = branch.as_ref().unwrap_or(stream);
            match &step.child {
                _ if !step.is_enabled => Ok(()),
                Some(child) => self.submit_plan(child, stream),
                None => self.submit(&step.operation, stream),
            }
        });
        trails.iter().for_each(|trail| trail.precede(stream.track()));
        submitted
    }

    fn plan(&self, graph: Handle<Graph>) -> Result<Plan> {
        let entries = self.graph(graph)?.nodes.lock().clone();
        let nodes: Vec<_> = entries.keys().copied().collect();
        let steps = entries.into_iter().map(|(node, Entry { operation, dependencies })| {
            let dependencies = dependencies.iter().filter_map(|node| nodes.binary_search(node).ok()).collect();
            Ok(Step { node, child: self.child_plan(&operation)?, operation, dependencies, is_enabled: true })
        });
        let steps = steps.collect::<Result<Vec<_>>>()?;
        Ok(Plan { order: order_of(&steps).ok_or(Error::INVALID_VALUE)?, steps })
    }

    fn child_plan(&self, operation: &NodeKind) -> Result<Option<Plan>> {
        if let NodeKind::Child(child) = operation { self.plan(*child).map(Some) } else { Ok(None) }
    }

    fn with_step<T>(
        &self,
        handle: Handle<Executable>,
        node: Handle<Node>,
        work: impl FnOnce(&mut Step) -> Result<T>,
    ) -> Result<T> {
        self.node(node)?;
        work(Arc::make_mut(&mut self.executable(handle)?.plan.lock()).step_of(node).ok_or(Error::INVALID_VALUE)?)
    }

    fn executable(&self, handle: Handle<Executable>) -> Result<Arc<Executable>> {
        self.executables.get(handle).or(Err(Error::INVALID_VALUE))
    }
}

impl Plan {
    fn step_of(&mut self, node: Handle<Node>) -> Option<&mut Step> {
        match self.steps.binary_search_by_key(&node, |step| step.node) {
            Ok(index) => Some(&mut self.steps[index]),
            Err(_) => self.steps.iter_mut().find_map(|step| step.child.as_mut()?.step_of(node)),
        }
    }

    /// Nodes are paired in the order in which they were made.
    fn updated(&self, new: Self) -> Result<Self, UpdateOutcome> {
        if self.steps.len() != new.steps.len() {
            return Err(UpdateOutcome::at(update::TOPOLOGY_CHANGED, Handle::NULL));
        }
        let pairs = || self.steps.iter().zip(&new.steps);
        if let Some((old, step)) = pairs().find(|(old, step)| old.dependencies != step.dependencies) {
            let mismatch = old.dependencies.iter().zip(&step.dependencies).find(|(old, new)| old != new);
            let dependency = mismatch.map_or(Handle::NULL, |(_, &index)| new.steps[index].node);
            return Err(UpdateOutcome { result: update::TOPOLOGY_CHANGED, node: step.node, dependency });
        }
        let steps = self.steps.iter().zip(new.steps).map(|(old, step)| old.updated(step));
        Ok(Self { steps: steps.collect::<Result<_, _>>()?, order: new.order })
    }
}

impl Step {
    fn updated(&self, new: Self) -> Result<Self, UpdateOutcome> {
        use NodeKind::{Copy, Fill, Kernel};
        let result = match (&self.operation, &new.operation) {
            (old, new) if old.node_type() != new.node_type() => update::NODE_TYPE_CHANGED,
            (Kernel(old), Kernel(new)) if old.context() != new.context() => update::UNSUPPORTED_FUNCTION_CHANGE,
            (Kernel(old), Kernel(new)) if old.residency() != new.residency() => update::ATTRIBUTES_CHANGED,
            (Copy(old), Copy(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            (Fill(old), Fill(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            _ => {
                let child = self.child.as_ref().zip(new.child).map(|(old, new)| old.updated(new)).transpose()?;
                return Ok(Self { node: self.node, is_enabled: self.is_enabled, child, ..new });
            }
        };
        Err(UpdateOutcome::at(result, new.node))
    }
}

impl UpdateOutcome {
    fn at(result: c_uint, node: Handle<Node>) -> Self {
        Self { result, node, dependency: Handle::NULL }
    }
}

/// Of the steps that are ready, the oldest goes first. `None` if there is a cycle.
fn order_of(steps: &[Step]) -> Option<Vec<usize>> {
    let mut dependents = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.dependencies.iter().for_each(|&dependency| dependents[dependency].push(index));
    }
    let mut waits: Vec<_> = steps.iter().map(|step| step.dependencies.len()).collect();
    let mut ready: BTreeSet<_> = (0..steps.len()).filter(|&index| waits[index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(index);
        for &dependent in &dependents[index] {
            waits[dependent] -= 1;
            ready.extend((waits[dependent] == 0).then_some(dependent));
        }
    }
    (order.len() == steps.len()).then_some(order)
}
