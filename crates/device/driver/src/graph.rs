//! Graphs of operations, as a program builds and edits them.
//!
//! The reference has one error, `INVALID_VALUE`, for nearly all that can be wrong here, a stale handle included.

mod conditional;
mod dot;
mod edges;
mod executable;
mod node_kind;
mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, Result, require};

use self::conditional::Condition;
pub use self::edges::{Edge, EdgeData, Neighbours};
pub use self::executable::Executable;
pub use self::node_kind::{NodeKind, Ownership};
pub use self::plan::UpdateOutcome;
use crate::user_object::References;
use crate::{Attributes, Driver, Handle};

#[derive(Default)]
pub struct Graph {
    /// In the order in which they were made, which is that of their handles.
    nodes: Mutex<BTreeMap<Handle<Node>, Entry>>,
    /// The graph of the node that owns this one.
    parent: OnceLock<Handle<Graph>>,
    conditions: Mutex<Vec<Arc<Condition>>>,
    pub(crate) references: Mutex<References>,
    latest_instance: Mutex<Option<Handle<Executable>>>,
}

pub struct Node {
    graph: Handle<Graph>,
    /// The node of which this is a clone.
    original: Option<Handle<Node>>,
}

#[derive(Clone)]
struct Entry {
    operation: NodeKind,
    dependencies: Neighbours,
    /// Only a kernel has any.
    attributes: Attributes,
}

impl Driver {
    pub fn create_graph(&self) -> Handle<Graph> {
        self.graphs.add(Graph::default())
    }

    pub fn destroy_graph(&self, handle: Handle<Graph>) -> Result<()> {
        if self.is_captured_into(handle) {
            return Err(Error::ILLEGAL_STATE);
        }
        require(self.graph(handle)?.parent.get().is_none()).map(|()| self.remove_graph(handle))
    }

    pub fn clone_graph(&self, handle: Handle<Graph>) -> Result<Handle<Graph>> {
        self.copy_graph(handle, Graph::default())
    }

    /// The node of `clone` that was copied from `original`.
    pub fn find_in_clone(&self, original: Handle<Node>, clone: Handle<Graph>) -> Result<Handle<Node>> {
        self.node(original)?;
        let is_copy = |&node: &Handle<Node>| self.node(node).is_ok_and(|node| node.original == Some(original));
        self.nodes_of(clone)?.into_iter().find(is_copy).ok_or(Error::INVALID_VALUE)
    }

    pub fn add_node(&self, graph: Handle<Graph>, after: Neighbours, operation: NodeKind) -> Result<Handle<Node>> {
        self.check_dependencies(graph, &after, &operation)?;
        let entry =
            Entry { operation: self.adopt(graph, operation)?, dependencies: after, attributes: Attributes::default() };
        let node = self.nodes.add(Node { graph, original: None });
        self.graph(graph)?.nodes.lock().insert(node, entry);
        Ok(node)
    }

    pub fn destroy_node(&self, node: Handle<Node>) -> Result<()> {
        let graph = self.graph(self.node(node)?.graph)?;
        require(!self.has_node(&graph, NodeKind::is_memory_node))?;
        let mut nodes = graph.nodes.lock();
        nodes.values_mut().for_each(|entry| entry.dependencies.remove(node));
        nodes.remove(&node).into_iter().for_each(|entry| self.remove_node(node, entry));
        Ok(())
    }

    pub fn operation_of(&self, node: Handle<Node>) -> Result<NodeKind> {
        self.with_entry(node, |entry| Ok(entry.operation.clone()))
    }

    /// The new operation is of the same kind as the old.
    pub fn set_operation(&self, node: Handle<Node>, operation: NodeKind) -> Result<()> {
        require(discriminant(&self.operation_of(node)?) == discriminant(&operation))?;
        let operation = self.adopt(self.graph_of(node)?, operation)?;
        let old = self.with_entry(node, |entry| Ok(std::mem::replace(&mut entry.operation, operation)))?;
        old.graphs().iter().for_each(|&graph| self.remove_graph(graph));
        Ok(())
    }

    /// Gives `edit` the attributes of a kernel node. Whether it is cooperative is for its operation to say.
    pub fn edit_node_attributes<T>(&self, node: Handle<Node>, edit: impl FnOnce(&mut Attributes) -> T) -> Result<T> {
        self.with_entry(node, |Entry { operation, attributes, .. }| {
            let NodeKind::Kernel(call) = operation else { return Err(Error::INVALID_VALUE) };
            attributes.extend(Attributes::with_residency(call.residency()));
            Ok(edit(attributes))
        })
    }

    pub fn graph_of(&self, node: Handle<Node>) -> Result<Handle<Graph>> {
        Ok(self.node(node)?.graph)
    }

    pub fn nodes_of(&self, graph: Handle<Graph>) -> Result<Vec<Handle<Node>>> {
        self.nodes_where(graph, |_| true)
    }

    pub fn roots_of(&self, graph: Handle<Graph>) -> Result<Vec<Handle<Node>>> {
        self.nodes_where(graph, |entry| entry.dependencies.nodes().is_empty())
    }

    pub fn dependencies_of(&self, node: Handle<Node>) -> Result<Neighbours> {
        self.with_entry(node, |entry| Ok(entry.dependencies.clone()))
    }

    pub fn dependents_of(&self, node: Handle<Node>) -> Result<Neighbours> {
        let graph = self.graph(self.graph_of(node)?)?;
        Ok(graph.nodes.lock().iter().filter_map(|(&to, entry)| Some((to, entry.dependencies.data_of(node)?))).collect())
    }

    pub fn edges_of(&self, graph: Handle<Graph>) -> Result<Vec<Edge>> {
        let graph = self.graph(graph)?;
        let nodes = graph.nodes.lock();
        Ok(nodes
            .iter()
            .flat_map(|(&to, it)| it.dependencies.iter().map(move |(from, data)| Edge { from, to, data }))
            .collect())
    }

    /// A cycle is refused only when the graph is instantiated.
    pub fn add_edges(&self, graph: Handle<Graph>, edges: &[Edge]) -> Result<()> {
        self.edit_edges(graph, edges, false, |dependencies, edge| dependencies.add(edge.from, edge.data))
    }

    /// As on a GPU, the data need not be that of the edges.
    pub fn remove_edges(&self, graph: Handle<Graph>, edges: &[Edge]) -> Result<()> {
        require(edges.is_empty() || !self.has_node(&*self.graph(graph)?, NodeKind::is_memory_node))?;
        self.edit_edges(graph, edges, true, |dependencies, edge| dependencies.remove(edge.from))
    }

    /// The nodes are the graph's, and none is there twice.
    pub(crate) fn check_nodes(&self, graph: Handle<Graph>, list: &[Handle<Node>]) -> Result<()> {
        let graph = self.graph(graph)?;
        let nodes = graph.nodes.lock();
        require(are_distinct(list) && list.iter().all(|node| nodes.contains_key(node)))
    }

    pub(crate) fn with_ancestors(&self, graph: Handle<Graph>, list: &[Handle<Node>]) -> Result<BTreeSet<Handle<Node>>> {
        let graph = self.graph(graph)?;
        let (nodes, mut found, mut pending) = (graph.nodes.lock(), BTreeSet::new(), list.to_vec());
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                pending.extend(nodes.get(&node).into_iter().flat_map(|entry| entry.dependencies.nodes()));
            }
        }
        Ok(found)
    }

    pub(crate) fn remove_graph(&self, handle: Handle<Graph>) {
        let Ok(graph) = self.graphs.remove(handle) else { return };
        let nodes = std::mem::take(&mut *graph.nodes.lock());
        nodes.into_iter().for_each(|(node, entry)| self.remove_node(node, entry));
    }

    fn remove_node(&self, node: Handle<Node>, entry: Entry) {
        _ = self.nodes.remove(node);
        entry.operation.graphs().iter().for_each(|&graph| self.remove_graph(graph));
        if let NodeKind::Conditional(conditional) = entry.operation {
            conditional.release_condition();
        }
    }

    /// A new node with this operation could have these dependencies.
    fn check_dependencies(&self, graph: Handle<Graph>, after: &Neighbours, operation: &NodeKind) -> Result<()> {
        self.check_nodes(graph, after.nodes())?;
        let mut special = after.iter().filter(|(_, data)| !data.is_plain());
        special.try_for_each(|(from, data)| data.check(&self.operation_of(from)?, operation))
    }

    /// The operation as a node of `graph` holds it.
    fn adopt(&self, graph: Handle<Graph>, operation: NodeKind) -> Result<NodeKind> {
        let child = match &operation {
            NodeKind::Child(child, Ownership::Copied) => self.copy_graph(*child, Graph::inside(graph))?,
            NodeKind::Child(handle, Ownership::Moved) => {
                let child = self.graph(*handle)?;
                require(!self.has_node(&child, |operation| matches!(operation, NodeKind::Conditional(_))))?;
                require(self.with_parents(graph).all(|outer| outer != *handle) && child.parent.set(graph).is_ok())?;
                *handle
            }
            NodeKind::Free(allocation) => return allocation.note_free_node().map(|()| operation),
            _ => return Ok(operation),
        };
        // A clone of the node is to get a copy, however this one came.
        Ok(NodeKind::Child(child, Ownership::Copied))
    }

    /// `empty` becomes the copy.
    fn copy_graph(&self, handle: Handle<Graph>, empty: Graph) -> Result<Handle<Graph>> {
        let original = self.graph(handle)?;
        if self.has_node(&original, NodeKind::has_fixed_address) {
            return Err(Error::NOT_SUPPORTED);
        }
        let (entries, references) = (original.nodes.lock().clone(), original.references.lock().clone());
        let graph = self.graphs.add(Graph { references: Mutex::new(references), ..empty });
        let copy_of = |&node| (node, self.nodes.add(Node { graph, original: Some(node) }));
        let copies: BTreeMap<_, _> = entries.keys().map(copy_of).collect();
        for (node, Entry { operation, dependencies, attributes }) in entries {
            let dependencies = dependencies.iter().map(|(node, data)| (copies[&node], data)).collect();
            let entry = Entry { operation: self.adopt(graph, operation)?, dependencies, attributes };
            self.graph(graph)?.nodes.lock().insert(copies[&node], entry);
        }
        Ok(graph)
    }

    /// Changes all the edges or none.
    fn edit_edges(
        &self,
        graph: Handle<Graph>,
        edges: &[Edge],
        must_exist: bool,
        edit: impl Fn(&mut Neighbours, &Edge),
    ) -> Result<()> {
        let graph = self.graph(graph)?;
        let mut nodes = graph.nodes.lock();
        require(are_distinct(&Vec::from_iter(edges.iter().map(|edge| (edge.from, edge.to)))))?;
        for Edge { from, to, data } in edges {
            let (source, target) = nodes.get(from).zip(nodes.get(to)).ok_or(Error::INVALID_VALUE)?;
            require(from != to && target.dependencies.data_of(*from).is_some() == must_exist)?;
            data.check(&source.operation, &target.operation)?;
        }
        for edge in edges {
            nodes.entry(edge.to).and_modify(|entry| edit(&mut entry.dependencies, edge));
        }
        Ok(())
    }

    /// Whether the graph has such a node, at any depth.
    fn has_node(&self, graph: &Graph, is_such: fn(&NodeKind) -> bool) -> bool {
        let has_one = |&inner: &Handle<Graph>| self.graph(inner).is_ok_and(|inner| self.has_node(&inner, is_such));
        graph.nodes.lock().values().any(|it| is_such(&it.operation) || it.operation.graphs().iter().any(has_one))
    }

    /// A graph and those around it, from the inside out.
    fn with_parents(&self, graph: Handle<Graph>) -> impl Iterator<Item = Handle<Graph>> {
        std::iter::successors(Some(graph), |&graph| self.graph(graph).ok()?.parent.get().copied())
    }

    fn nodes_where(&self, graph: Handle<Graph>, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Handle<Node>>> {
        Ok(self.graph(graph)?.nodes.lock().iter().filter(|(_, entry)| is_wanted(entry)).map(|(&it, _)| it).collect())
    }

    fn with_entry<T>(&self, node: Handle<Node>, work: impl FnOnce(&mut Entry) -> Result<T>) -> Result<T> {
        work(self.graph(self.node(node)?.graph)?.nodes.lock().get_mut(&node).ok_or(Error::INVALID_VALUE)?)
    }

    pub(crate) fn graph(&self, handle: Handle<Graph>) -> Result<Arc<Graph>> {
        self.graphs.get(handle).or(Err(Error::INVALID_VALUE))
    }

    fn node(&self, handle: Handle<Node>) -> Result<Arc<Node>> {
        self.nodes.get(handle).or(Err(Error::INVALID_VALUE))
    }
}

impl Graph {
    /// An empty graph that a node of `parent` is to own.
    fn inside(parent: Handle<Self>) -> Self {
        Self { parent: parent.into(), ..Self::default() }
    }
}

fn are_distinct<T: Ord>(items: &[T]) -> bool {
    BTreeSet::from_iter(items).len() == items.len()
}
