//! Writes the twin of a function.

use ptxkit_ptx::quirks::TWIN_SUFFIX;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, by_reference};
use crate::edits::Edits;
use crate::lexer::{Kind, Token, range, text};
use crate::module::{Global, Module};
use crate::syntax::{Tokens, after, attribute, find};

/// The kinds of metadata that belong to one function, besides those that are `distinct`.
const OWN_NODES: [&str; 4] = ["!DILocation", "!DILexicalBlockFile", "!DILocalVariable", "!DILabel"];

pub(super) fn name(function: &Global<'_>) -> String {
    match function.name.text().strip_suffix('"') {
        Some(open) => format!("{open}{TWIN_SUFFIX}\""),
        None => format!("{}{TWIN_SUFFIX}", function.name.text()),
    }
}

pub(super) struct Twins<'a> {
    module: &'a Module<'a>,
    written: FxHashSet<&'a str>,
    /// The highest number of a metadata node, once one has been copied.
    last_node: Option<usize>,
    /// The names of the copies of the current function's metadata.
    copies: FxHashMap<&'a str, String>,
    /// The nodes that have such a name and are yet to be copied.
    waiting: Vec<Tokens<'a>>,
    subprogram: Option<&'a str>,
}

impl<'a> Twins<'a> {
    pub fn of(module: &'a Module<'a>) -> Self {
        let (written, copies) = Default::default();
        Self { module, written, last_node: None, copies, waiting: Vec::new(), subprogram: None }
    }

    /// Holds only the first time for each function.
    pub fn is_new(&mut self, function: &Global<'a>) -> bool {
        self.written.insert(function.name.text())
    }

    /// Adds a copy of a definition with `changes` made to its body, or a weak declaration if there is no body.
    pub fn write(&mut self, function: &'a Global<'a>, mut changes: Vec<Change<'a>>, edits: &mut Edits) {
        let (Some(prototype), head) = (function.prototype(), &function.head[..]) else { return };
        let word = |word: &str| find(head, word).map(|at| &head[at..=at]);
        changes.extend(by_reference(&prototype.parameters));
        changes.push((std::slice::from_ref(&function.name), name(function)));
        if function.body.is_empty() {
            // The word goes after any metadata, and so before all that describes the result.
            let start = head.iter().skip(1).position(|token| token.kind != Kind::Metadata).map_or(1, |at| at + 1);
            changes.push((&head[..start], "declare extern_weak".to_owned()));
            changes.extend(["extern_weak", "dso_local"].into_iter().filter_map(word).map(|it| (it, String::new())));
        }
        let has_named_comdat = after(head, "comdat").is_some_and(|next| next.is("("));
        let comdat = if has_named_comdat { attribute(head, "comdat") } else { word("comdat") };
        changes.extend(comdat.map(|it| (it, String::new())));
        changes.extend(word("available_externally").map(|it| (it, "linkonce_odr".to_owned())));

        self.copies.clear();
        self.subprogram = after(head, "!dbg").map(Token::text).filter(|_| !function.body.is_empty());
        let changes: FxHashMap<_, _> = changes.into_iter().map(|change| (range(change.0).start, change)).collect();
        edits.append(self.copy(head, &changes));
        for line in &function.body {
            edits.append(format!("{}{}", if line.is_label() { "" } else { "  " }, self.copy(&line.tokens, &changes)));
        }
        if !function.body.is_empty() {
            edits.append("}");
        }
        while let Some(node) = self.waiting.pop() {
            // That list may hold types, which stay with the original.
            let retained = node.windows(3).find(|field| field[0].is("retainedNodes")).map(|field| &field[2..]);
            let changes = retained.map(|list| (range(list).start, (list, "!{}".to_owned())));
            edits.append(self.copy(node, &changes.into_iter().collect()));
        }
    }

    /// The text of a statement, with the `changes` that start at each offset and with the twin's own metadata.
    fn copy(&mut self, statement: Tokens<'a>, changes: &FxHashMap<usize, Change<'a>>) -> String {
        let (source, offset) = (text(statement), range(statement).start);
        let (mut output, mut copied, mut at) = (String::new(), 0, 0);
        while at < statement.len() {
            let change = changes.get(&range(&statement[at..=at]).start).map(|(old, new)| (old.len(), new.clone()));
            let Some((length, new)) = change.or_else(|| Some((1, self.own_node(&statement[at])?))) else {
                at += 1;
                continue;
            };
            let end = statement.len().min(at + length);
            let old = range(&statement[at..end]);
            output.extend([&source[copied..old.start - offset], &new]);
            (copied, at) = (old.end - offset, end);
        }
        output + &source[copied..]
    }

    /// The name of the twin's copy of a metadata node, if the two functions cannot share it.
    fn own_node(&mut self, token: &Token<'a>) -> Option<String> {
        let definitions = &self.module.definitions;
        let node = (token.kind == Kind::Metadata).then(|| definitions.get(token.text()))??;
        let kind = node.get(2)?.text();
        let is_loop_or_block = kind == "distinct" && ["!", "!DILexicalBlock"].contains(&node.get(3)?.text());
        let is_assignment = node.get(3).is_some_and(|kind| kind.is("!DIAssignID"));
        if !(is_loop_or_block || is_assignment || OWN_NODES.contains(&kind) || self.subprogram == Some(token.text())) {
            return None;
        }
        let name = self.copies.entry(token.text()).or_insert_with(|| {
            let last = self.last_node.get_or_insert_with(|| self.module.first_free_node().saturating_sub(1));
            *last += 1;
            self.waiting.push(node);
            format!("!{last}")
        });
        Some(name.clone())
    }
}
