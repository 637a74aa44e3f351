//! Instantiated graphs: their launches and their updates.

use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::boundary::say;
use ptxkit_cuda_abi::{Error, Result, require};

use super::plan::{Plan, Step, UpdateOutcome, update};
use super::{Graph, Node, NodeKind};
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

pub struct Executable {
    flags: u64,
    /// Queued launches share it, and keep the one that they started with.
    plan: Mutex<Arc<Plan>>,
    latest_launch: Mutex<Option<Mark>>,
    /// For the tool: it follows all the launches so far.
    trail: Option<Trail>,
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
        let is_alone = graph.parent.get().is_none() && instance.is_none_or(|it| self.executable(it).is_err());
        if !is_alone && self.has_node(&graph, NodeKind::has_fixed_address) {
            return Err(Error::NOT_SUPPORTED);
        }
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

    pub fn launch_graph(&'static self, handle: Handle<Executable>, stream: Handle<Stream>) -> Result<()> {
        let (executable, stream) = (self.executable(handle)?, self.stream(stream)?);
        let mut latest_launch = executable.latest_launch.lock();
        let plan = Arc::clone(&executable.plan.lock());
        let is_unfreed = |it: &NodeKind| matches!(it, NodeKind::Allocate(it) if self.ordered_allocations.is_lent(it));
        plan.try_each(&mut |operation| require(executable.flags & flag::AUTO_FREE != 0 || !is_unfreed(operation)))?;
        log::debug!(target: crate::LOG_TARGET, "launching a graph of {} nodes", plan.step_count());
        if let Some(earlier) = latest_launch.take().filter(|earlier| !earlier.is_reached()) {
            stream.submit(Some(earlier), |_| ())?;
        }
        stream.tell_in_order(|_, track| executable.trail.iter().for_each(|trail| trail.precede(track)));
        let mut reset = |it: &NodeKind| if let NodeKind::Conditional(node) = it { node.reset(&stream) } else { Ok(()) };
        let submitted = plan.try_each(&mut reset).and_then(|()| self.submit_plan(&plan, &stream));
        stream.tell_in_order(|_, track| executable.trail.iter().for_each(|trail| trail.follow(track)));
        // The plan keeps the graph's own memory and its user objects alive.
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
            self.change_step(step, operation)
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
