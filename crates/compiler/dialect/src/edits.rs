//! Changes to a text that leave every line where it is.

use std::collections::BTreeSet;
use std::ops::Range;

/// Several diagnostics may ask for the same change, and it is made once.
#[derive(Default)]
pub struct Edits(BTreeSet<(usize, usize, Vec<u8>)>);

impl Edits {
    /// `text` has no line break. Those in `span` stay, with any line markers among them.
    pub fn replace(&mut self, span: Range<usize>, text: impl AsRef<[u8]>) {
        self.0.insert((span.start, span.end, text.as_ref().to_vec()));
    }

    pub fn insert(&mut self, offset: usize, text: impl AsRef<[u8]>) {
        self.replace(offset..offset, text);
    }

    pub fn remove(&mut self, span: Range<usize>) {
        self.replace(span, " ");
    }

    /// `None` if there are none. Of changes that overlap the first is made, and clang asks for the other again.
    pub fn apply(self, text: &[u8]) -> Option<Vec<u8>> {
        self.0.first()?;
        let (mut changed, mut copied) = (Vec::with_capacity(text.len()), 0);
        for (start, end, replacement) in self.0 {
            let Some(kept) = text.get(copied..start) else { continue };
            changed.extend([kept, &replacement].concat());
            for line in text[start..end].split(|&byte| byte == b'\n').skip(1) {
                changed.push(b'\n');
                changed.extend(if line.starts_with(b"# ") { line } else { b" " });
            }
            copied = end;
        }
        changed.extend(&text[copied..]);
        Some(changed)
    }
}
