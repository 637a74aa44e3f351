//! Graphs of operations, as a program builds and edits them.
//!
//! The reference has one error, `INVALID_VALUE`, for nearly all that can be wrong here, a stale handle included.

mod dot;
mod executable;
mod node_kind;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use parking_lot::Mutex;
use ptxkit_cuda_abi::{Error, Result, require};

pub use self::executable::{Executable, UpdateOutcome};
pub use self::node_kind::NodeKind;
use crate::{Driver, Handle};

#[derive(Default)]
pub struct Graph {
    /// In the order in which they were made, which is that of their handles.
    nodes: Mutex<BTreeMap<Handle<Node>, Entry>>,
    /// Whether a node of another graph owns this one.
    is_child: bool,
    latest_instance: Mutex<Option<Handle<Executable>>>,
}

pub struct Node {
    graph: Handle<Graph>,
    /// The node of which this is a clone.
    original: Option<Handle<Node>>,
}

/// The second node depends on the first.
pub type Edge = (Handle<Node>, Handle<Node>);

#[derive(Clone)]
struct Entry {
    operation: NodeKind,
    dependencies: Vec<Handle<Node>>,
}

impl Driver {
    pub fn create_graph(&self) -> Handle<Graph> {
        self.graphs.add(Graph::default())
    }

    pub fn destroy_graph(&self, handle: Handle<Graph>) -> Result<()> {
        self.check_no_capture_into(handle)?;
        require(!self.graph(handle)?.is_child).map(|()| self.remove_graph(handle))
    }

    pub fn clone_graph(&self, handle: Handle<Graph>) -> Result<Handle<Graph>> {
        self.copy_graph(handle, false)
    }

    /// The node of `clone` that was copied from `original`.
    pub fn find_in_clone(&self, original: Handle<Node>, clone: Handle<Graph>) -> Result<Handle<Node>> {
        self.node(original)?;
        let is_copy = |&node: &Handle<Node>| self.node(node).is_ok_and(|node| node.original == Some(original));
        self.nodes_of(clone)?.into_iter().find(is_copy).ok_or(Error::INVALID_VALUE)
    }

    /// A child graph is copied.
    pub fn add_node(&self, graph: Handle<Graph>, after: &[Handle<Node>], operation: NodeKind) -> Result<Handle<Node>> {
        self.check_nodes(graph, after)?;
        let entry = Entry { operation: self.adopt(operation)?, dependencies: after.to_vec() };
        let node = self.nodes.add(Node { graph, original: None });
        self.graph(graph)?.nodes.lock().insert(node, entry);
        Ok(node)
    }

    pub fn destroy_node(&self, node: Handle<Node>) -> Result<()> {
        let graph = self.graph(self.node(node)?.graph)?;
        require(!graph.has_memory_nodes())?;
        let mut nodes = graph.nodes.lock();
        nodes.values_mut().for_each(|entry| entry.dependencies.retain(|&other| other != node));
        nodes.remove(&node).into_iter().for_each(|entry| self.remove_node(node, entry));
        Ok(())
    }

    pub fn operation_of(&self, node: Handle<Node>) -> Result<NodeKind> {
        self.with_entry(node, |entry| Ok(entry.operation.clone()))
    }

    /// The new operation is of the same kind as the old.
    pub fn set_operation(&self, node: Handle<Node>, operation: NodeKind) -> Result<()> {
        self.with_entry(node, |entry| {
            require(discriminant(&entry.operation) == discriminant(&operation))?;
            entry.operation = operation;
            Ok(())
        })
    }

    pub fn nodes_of(&self, graph: Handle<Graph>) -> Result<Vec<Handle<Node>>> {
        self.nodes_where(graph, |_| true)
    }

    pub fn roots_of(&self, graph: Handle<Graph>) -> Result<Vec<Handle<Node>>> {
        self.nodes_where(graph, |entry| entry.dependencies.is_empty())
    }

    pub fn dependencies_of(&self, node: Handle<Node>) -> Result<Vec<Handle<Node>>> {
        self.with_entry(node, |entry| Ok(entry.dependencies.clone()))
    }

    pub fn dependents_of(&self, node: Handle<Node>) -> Result<Vec<Handle<Node>>> {
        self.nodes_where(self.node(node)?.graph, |entry| entry.dependencies.contains(&node))
    }

    pub fn edges_of(&self, graph: Handle<Graph>) -> Result<Vec<Edge>> {
        let graph = self.graph(graph)?;
        let nodes = graph.nodes.lock();
        Ok(nodes.iter().flat_map(|(&to, entry)| entry.dependencies.iter().map(move |&from| (from, to))).collect())
    }

    /// A cycle is refused only when the graph is instantiated.
    pub fn add_edges(&self, graph: Handle<Graph>, edges: &[Edge]) -> Result<()> {
        self.edit_edges(graph, edges, false, |dependencies, from| dependencies.push(from))
    }

    pub fn remove_edges(&self, graph: Handle<Graph>, edges: &[Edge]) -> Result<()> {
        require(edges.is_empty() || !self.graph(graph)?.has_memory_nodes())?;
        self.edit_edges(graph, edges, true, |dependencies, from| dependencies.retain(|&other| other != from))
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
                pending.extend(nodes.get(&node).into_iter().flat_map(|entry| &entry.dependencies));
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
        if let NodeKind::Child(child) = entry.operation {
            self.remove_graph(child);
        }
    }

    /// The operation as a new node holds it.
    fn adopt(&self, operation: NodeKind) -> Result<NodeKind> {
        match &operation {
            NodeKind::Child(child) => self.copy_graph(*child, true).map(NodeKind::Child),
            NodeKind::Free(allocation) => allocation.note_free_node().map(|()| operation),
            _ => Ok(operation),
        }
    }

    fn copy_graph(&self, handle: Handle<Graph>, is_child: bool) -> Result<Handle<Graph>> {
        let original = self.graph(handle)?;
        require(!original.has_memory_nodes())?;
        let entries = original.nodes.lock().clone();
        let graph = self.graphs.add(Graph { is_child, ..Graph::default() });
        let copy_of = |&node| (node, self.nodes.add(Node { graph, original: Some(node) }));
        let copies: BTreeMap<_, _> = entries.keys().map(copy_of).collect();
        for (node, Entry { operation, dependencies }) in entries {
            let dependencies = dependencies.iter().map(|node| copies[node]).collect();
            let entry = Entry { operation: self.adopt(operation)?, dependencies };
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
        edit: impl Fn(&mut Vec<Handle<Node>>, Handle<Node>),
    ) -> Result<()> {
        let graph = self.graph(graph)?;
        let mut nodes = graph.nodes.lock();
        let is_valid = |(from, to): &Edge| {
            let exists = nodes.get(to).map(|entry| entry.dependencies.contains(from));
            from != to && nodes.contains_key(from) && exists == Some(must_exist)
        };
        require(are_distinct(edges) && edges.iter().all(is_valid))?;
        for &(from, to) in edges {
            nodes.entry(to).and_modify(|entry| edit(&mut entry.dependencies, from));
        }
        Ok(())
    }

    fn nodes_where(&self, graph: Handle<Graph>, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Handle<Node>>> {
        Ok(self.graph(graph)?.nodes.lock().iter().filter(|(_, entry)| is_wanted(entry)).map(|(&it, _)| it).collect())
    }

    fn with_entry<T>(&self, node: Handle<Node>, work: impl FnOnce(&mut Entry) -> Result<T>) -> Result<T> {
        work(self.graph(self.node(node)?.graph)?.nodes.lock().get_mut(&node).ok_or(Error::INVALID_VALUE)?)
    }

    fn graph(&self, handle: Handle<Graph>) -> Result<Arc<Graph>> {
        self.graphs.get(handle).or(Err(Error::INVALID_VALUE))
    }

    fn node(&self, handle: Handle<Node>) -> Result<Arc<Node>> {
        self.nodes.get(handle).or(Err(Error::INVALID_VALUE))
    }
}

impl Graph {
    /// Such a graph has fixed addresses in it, so it cannot be copied, cut down or instantiated twice at once.
    fn has_memory_nodes(&self) -> bool {
        self.nodes.lock().values().any(|entry| matches!(entry.operation, NodeKind::Allocate(_) | NodeKind::Free(_)))
    }
}

fn are_distinct<T: Ord>(items: &[T]) -> bool {
    BTreeSet::from_iter(items).len() == items.len()
}
