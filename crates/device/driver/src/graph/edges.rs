//! Edges and their data. A node starts once its dependencies have ended, which every kind of edge allows.

use ptxkit_cuda_abi::{Result, require};

use super::{Node, NodeKind};
use crate::Handle;

/// `CUgraphEdgeData`. The default is a plain edge.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct EdgeData {
    from_port: u8,
    to_port: u8,
    kind: u8,
    reserved: [u8; 5],
}

/// The node `to` depends on `from`.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Handle<Node>,
    pub to: Handle<Node>,
    pub data: EdgeData,
}

/// The nodes at the far ends of one node's edges, and those edges' data. A program may be shown either array.
#[derive(Clone, Default)]
pub struct Neighbours {
    nodes: Vec<Handle<Node>>,
    data: Vec<EdgeData>,
}

impl EdgeData {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Only kernels have ports, and only two kernels a programmatic edge.
    pub(super) fn check(self, from: &NodeKind, to: &NodeKind) -> Result<()> {
        const PROGRAMMATIC: u8 = 1;
        const LAUNCH_ORDER: u8 = 2;
        let [from_kernel, to_kernel] = [from, to].map(|node| matches!(node, NodeKind::Kernel(_)));
        let is_possible = match (self.kind, self.from_port) {
            (0, 0) => true,
            (0, LAUNCH_ORDER) => from_kernel,
            (PROGRAMMATIC, PROGRAMMATIC | LAUNCH_ORDER) => from_kernel && to_kernel,
            _ => false,
        };
        require(is_possible && self.to_port == 0 && self.reserved == [0; 5])
    }
}

impl Neighbours {
    pub fn nodes(&self) -> &[Handle<Node>] {
        &self.nodes
    }

    pub fn data(&self) -> &[EdgeData] {
        &self.data
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle<Node>, EdgeData)> {
        self.nodes.iter().copied().zip(self.data.iter().copied())
    }

    /// `None` if there is no edge with that node.
    pub(crate) fn data_of(&self, node: Handle<Node>) -> Option<EdgeData> {
        self.iter().find(|&(other, _)| other == node).map(|(_, data)| data)
    }

    /// Leaves an edge that is there already as it is.
    pub(crate) fn add(&mut self, node: Handle<Node>, data: EdgeData) {
        if !self.nodes.contains(&node) {
            self.nodes.push(node);
            self.data.push(data);
        }
    }

    pub(crate) fn remove(&mut self, node: Handle<Node>) {
        if let Some(index) = self.nodes.iter().position(|&other| other == node) {
            self.nodes.remove(index);
            self.data.remove(index);
        }
    }
}

impl FromIterator<(Handle<Node>, EdgeData)> for Neighbours {
    fn from_iter<I: IntoIterator<Item = (Handle<Node>, EdgeData)>>(edges: I) -> Self {
        let (nodes, data) = edges.into_iter().unzip();
        Self { nodes, data }
    }
}

/// With plain edges.
impl FromIterator<Handle<Node>> for Neighbours {
    fn from_iter<I: IntoIterator<Item = Handle<Node>>>(nodes: I) -> Self {
        nodes.into_iter().map(|node| (node, EdgeData::default())).collect()
    }
}
