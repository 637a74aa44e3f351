//! The steps of an instantiated graph. A launch queues them in its stream, in an order that the edges allow.

use std::collections::BTreeSet;
use std::ffi::c_uint;
use std::sync::Arc;

use ptxkit_cuda_abi::{Error, Result};

use super::{Entry, Graph, Node, NodeKind};
use crate::trail::Trail;
use crate::user_object::References;
use crate::{Driver, Handle, Stream};

/// `CUgraphExecUpdateResult`.
pub(super) mod update {
    pub const SUCCESS: u32 = 0;
    pub const ERROR: u32 = 1;
    pub const TOPOLOGY_CHANGED: u32 = 2;
    pub const NODE_TYPE_CHANGED: u32 = 3;
    pub const PARAMETERS_CHANGED: u32 = 5;
    pub const UNSUPPORTED_FUNCTION_CHANGE: u32 = 7;
    pub const ATTRIBUTES_CHANGED: u32 = 8;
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
pub(super) struct Plan {
    /// In the order of their nodes' handles.
    steps: Vec<Step>,
    /// Indices of steps, each after its dependencies.
    order: Vec<usize>,
    /// The graph's user objects last as long as anything can run it.
    _references: References,
}

#[derive(Clone)]
pub(super) struct Step {
    node: Handle<Node>,
    pub operation: NodeKind,
    /// A plan for each of [`NodeKind::graphs`].
    inner: Vec<Arc<Plan>>,
    dependencies: Vec<usize>,
    pub is_enabled: bool,
}

impl Driver {
    /// A tool is told of only the order that the edges give: each step has a track of its own.
    pub(super) fn submit_plan(&'static self, plan: &Plan, stream: &Stream) -> Result<()> {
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
            match &step.operation {
                _ if !step.is_enabled => Ok(()),
                NodeKind::Child(..) => step.inner.iter().try_for_each(|child| self.submit_plan(child, stream)),
                NodeKind::Conditional(node) => self.submit_conditional(node, &step.inner, stream),
                operation => self.submit(operation, stream),
            }
        });
        trails.iter().for_each(|trail| trail.precede(stream.track()));
        submitted
    }

    pub(super) fn plan(&self, graph: Handle<Graph>) -> Result<Plan> {
        let graph = self.graph(graph)?;
        graph.conditions.lock().iter().try_for_each(|condition| condition.check_used())?;
        let entries = graph.nodes.lock().clone();
        let nodes: Vec<_> = entries.keys().copied().collect();
        let steps = entries.into_iter().map(|(node, Entry { operation, dependencies, .. })| {
            let dependencies = dependencies.nodes().iter().filter_map(|node| nodes.binary_search(node).ok()).collect();
            Ok(Step { node, inner: self.inner_plans(&operation)?, operation, dependencies, is_enabled: true })
        });
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let references = graph.references.lock().clone();
        Ok(Plan { order: order_of(&steps).ok_or(Error::INVALID_VALUE)?, steps, _references: references })
    }

    /// Gives a step another operation, if an instantiated graph can take the change.
    pub(super) fn change_step(&self, step: &mut Step, operation: NodeKind) -> Result<()> {
        let inner = self.inner_plans(&operation)?;
        *step = step.updated(Step { operation, inner, ..step.clone() }).or(Err(Error::INVALID_VALUE))?;
        Ok(())
    }

    fn inner_plans(&self, operation: &NodeKind) -> Result<Vec<Arc<Plan>>> {
        let plans =
            operation.graphs().iter().map(|&graph| self.plan(graph).map(Arc::new)).collect::<Result<Vec<_>>>()?;
        if let NodeKind::Conditional(node) = operation {
            plans.iter().try_for_each(|body| body.try_each(&mut |inner| node.check_inner(inner)))?;
        }
        Ok(plans)
    }
}

impl Plan {
    /// Visits what each step does, at any depth.
    pub fn try_each(&self, visit: &mut impl FnMut(&NodeKind) -> Result<()>) -> Result<()> {
        self.steps.iter().try_for_each(|step| {
            visit(&step.operation).and_then(|()| step.inner.iter().try_for_each(|plan| plan.try_each(visit)))
        })
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn step_of(&mut self, node: Handle<Node>) -> Option<&mut Step> {
        match self.steps.binary_search_by_key(&node, |step| step.node) {
            Ok(index) => Some(&mut self.steps[index]),
            Err(_) => {
                self.steps.iter_mut().flat_map(|step| &mut step.inner).find_map(|it| Arc::make_mut(it).step_of(node))
            }
        }
    }

    /// Nodes are paired in the order in which they were made.
    pub fn updated(&self, new: Self) -> Result<Self, UpdateOutcome> {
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
        Ok(Self { steps: steps.collect::<Result<_, _>>()?, ..new })
    }
}

impl Step {
    fn updated(&self, new: Self) -> Result<Self, UpdateOutcome> {
        use NodeKind::{Batch, Conditional, Copy, Fill, Kernel};
        let result = match (&self.operation, &new.operation) {
            (old, new) if old.node_type() != new.node_type() => update::NODE_TYPE_CHANGED,
            (Kernel(old), Kernel(new)) if old.context() != new.context() => update::UNSUPPORTED_FUNCTION_CHANGE,
            (Kernel(old), Kernel(new)) if old.residency() != new.residency() => update::ATTRIBUTES_CHANGED,
            (Copy(old), Copy(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            (Fill(old), Fill(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            (Batch(old), Batch(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            (Conditional(old), Conditional(new)) if !old.may_become(new) => update::PARAMETERS_CHANGED,
            _ => {
                let pairs = self.inner.iter().zip(new.inner);
                let inner = pairs.map(|(old, new)| old.updated(Arc::unwrap_or_clone(new)).map(Arc::new));
                let inner = inner.collect::<Result<_, _>>()?;
                return Ok(Self { node: self.node, is_enabled: self.is_enabled, inner, ..new });
            }
        };
        Err(UpdateOutcome::at(result, new.node))
    }
}

impl UpdateOutcome {
    pub(super) fn at(result: c_uint, node: Handle<Node>) -> Self {
        Self { result, node, dependency: Handle::NULL }
    }
}

/// Of the steps that are ready, the oldest goes first, but one that waits for a value goes last: another may write it.
/// `None` if there is a cycle.
fn order_of(steps: &[Step]) -> Option<Vec<usize>> {
    let mut dependents = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.dependencies.iter().for_each(|&dependency| dependents[dependency].push(index));
    }
    let mut waits: Vec<_> = steps.iter().map(|step| step.dependencies.len()).collect();
    let ranked = |index: usize| (matches!(&steps[index].operation, NodeKind::Batch(batch) if batch.waits()), index);
    let mut ready: BTreeSet<_> = (0..steps.len()).filter(|&index| waits[index] == 0).map(ranked).collect();
    let mut order = Vec::new();
    while let Some((_, index)) = ready.pop_first() {
        order.push(index);
        for &dependent in &dependents[index] {
            waits[dependent] -= 1;
            ready.extend((waits[dependent] == 0).then(|| ranked(dependent)));
        }
    }
    (order.len() == steps.len()).then_some(order)
}
