//! Findings for programs to read. docs/checking.md has the format.

use ptxkit_findings::FORMAT_VERSION;
use serde_json::{Value, json};

use super::{Finding, Mark};

/// Each finding comes with its count.
pub fn document<'a>(findings: impl Iterator<Item = (&'a Finding, u64)>) -> String {
    let findings: Vec<_> = findings.map(|(finding, count)| finding.to_json(count)).collect();
    format!("{:#}\n", json!({ "version": FORMAT_VERSION, "findings": findings }))
}

impl Finding {
    fn to_json(&self, count: u64) -> Value {
        let place = self.marks.first().and_then(|mark| mark.place.as_ref());
        json!({
            "kind": self.kind.name(),
            "severity": if self.kind.is_error() { "error" } else { "warning" },
            "message": self.message,
            "count": count,
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "kernel": self.kernel,
            "allocation": self.allocation,
            "places": Vec::from_iter(self.marks.iter().map(Mark::to_json)),
            "notes": self.notes,
        })
    }
}

impl Mark {
    fn to_json(&self) -> Value {
        let place = self.place.as_ref();
        json!({
            "label": self.full_label(),
            "file": place.map(|place| &place.file),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
            "block": self.thread.map(|it| it.block),
            "thread": self.thread.map(|it| it.thread),
        })
    }
}
