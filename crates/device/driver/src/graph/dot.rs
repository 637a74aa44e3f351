//! A graph in the language of Graphviz.

use ptxkit_cuda_abi::Result;

use super::{Graph, NodeKind};
use crate::{Driver, Handle};

impl Driver {
    /// Shows the nodes' kinds and the edges. A child graph is one node.
    pub fn draw_graph(&self, graph: Handle<Graph>) -> Result<String> {
        let graph = self.graph(graph)?;
        let nodes = graph.nodes.lock();
        let handles: Vec<_> = nodes.keys().collect();
        let mut text = "digraph {\n".to_owned();
        for (to, entry) in nodes.values().enumerate() {
            text += &format!("  {to} [label=\"{}\"];\n", label_of(&entry.operation));
            let sources = entry.dependencies.nodes().iter().filter_map(|node| handles.binary_search(&node).ok());
            text.extend(sources.map(|from| format!("  {from} -> {to};\n")));
        }
        Ok(text + "}\n")
    }
}

fn label_of(operation: &NodeKind) -> &str {
    match operation {
        NodeKind::Kernel(call) => call.name(),
        NodeKind::Copy(_) => "copy",
        NodeKind::Fill(_) => "fill",
        NodeKind::Host(_) => "host function",
        NodeKind::Child(..) => "child graph",
        NodeKind::Empty => "empty",
        NodeKind::Wait(_) => "wait for event",
        NodeKind::Record(_) => "record event",
        NodeKind::Allocate(_) => "allocate",
        NodeKind::Free(_) => "free",
        NodeKind::Batch(_) => "memory operations",
        NodeKind::Conditional(_) => "conditional",
    }
}
