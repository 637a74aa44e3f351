//! A function's body, kept as text, and the changes that are due in it.

use std::cmp::Reverse;
use std::ops::Range;

use ptxkit_ptx::LocationInText;
use ptxkit_ptx::ast::Name;

#[derive(Default)]
pub(crate) struct Body {
    pub text: String,
    /// What replaces each range. One that lies inside another, or repeats an earlier one, has no effect.
    pub edits: Vec<(Range<usize>, Name)>,
    pub locations: Vec<LocationInText>,
    /// An instruction such as `shfl` without `.sync`, which newer targets lack.
    pub unsynchronized: Option<Range<usize>>,
}

impl Body {
    pub fn write(mut self, output: &mut String) {
        self.edits.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let mut copied = 0;
        for (range, replacement) in &self.edits {
            if range.start >= copied {
                output.extend([&self.text[copied..range.start], replacement]);
                copied = range.end;
            }
        }
        output.push_str(&self.text[copied..]);
    }
}
