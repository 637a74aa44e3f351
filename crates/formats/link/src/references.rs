//! Finds where a function or an initializer names one of its object's symbols, and puts the final name there.
//!
//! Each `bind` gets the index of a symbol of the object, and answers with a final name and an offset, or `None` if it
//! is null.

use std::ops::Range;

use compact_str::format_compact;
use ptxkit_ptx::ast::{Initializer, Literal, Name, Signature};
use ptxkit_ptx::{Diagnostic, Names, Piece};
use rustc_hash::FxHashSet;

use crate::body::Body;
use crate::object::Object;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Usage {
    Address,
    Call,
}

/// Fails with a name that the object does not declare, which would otherwise come to mean another object's symbol.
pub(crate) fn in_initializer(
    value: &mut Initializer,
    object: &Object,
    bind: &mut impl FnMut(usize, Usage) -> Option<(Name, i64)>,
) -> Result<(), Name> {
    match value {
        Initializer::Address(address) | Initializer::AddressByte(address, _) => {
            match object.find(&address.name).map(|symbol| bind(symbol, Usage::Address)) {
                Some(Some((name, offset))) => {
                    (address.name, address.offset) = (name, address.offset.wrapping_add(offset))
                }
                Some(None) => *value = Initializer::Literal(Literal::Integer(0)),
                None => return Err(address.name.clone()),
            }
        }
        Initializer::List(elements) => {
            elements.iter_mut().try_for_each(|element| in_initializer(element, object, bind))?
        }
        Initializer::Literal(_) | Initializer::Numbers(_) | Initializer::Fields(_) => {}
    }
    Ok(())
}

pub(crate) fn in_function(
    signature: &Signature,
    text: String,
    object: &Object,
    all_names: &FxHashSet<Name>,
    bind: &mut impl FnMut(usize, Usage) -> Option<(Name, i64)>,
) -> Result<Body, Diagnostic> {
    let mut search = Search { object, text: &text, body: Body::default(), mentions: Vec::new(), scopes: Vec::new() };
    let mut clashing_labels = FxHashSet::default();
    ptxkit_ptx::skim(&text, object.names_to_skim, |piece| {
        if let Piece::Label(label) = &piece {
            clashing_labels.extend(all_names.get(&text[label.clone()]));
        }
        search.meet(piece);
    })?;
    let Search { mut body, mentions, .. } = search;

    let parameters = signature.results.iter().chain(&signature.parameters);
    let hidden: Vec<_> = parameters.filter_map(|parameter| object.find(&parameter.name)).collect();
    for Mention { symbol, usage, name, is_hidden, access } in mentions {
        if is_hidden || hidden.contains(&symbol) {
            continue;
        }
        body.edits.push(match (bind(symbol, usage), access) {
            (Some((bound, 0)), _) => (name, bound),
            (Some((bound, offset)), _) => (name, format_compact!("{bound}+{offset}")),
            // ptxas refuses `[0]`.
            (None, Some(instruction)) => (instruction, "trap;".into()),
            (None, None) => (name, "0".into()),
        });
    }
    // ptxas takes a forward branch for the symbol of that name, even if it came from another object.
    if !clashing_labels.is_empty() {
        ptxkit_ptx::skim(&text, Names::All, |piece| {
            if let Piece::Label(name) | Piece::Variable(name, None) | Piece::Name(name) | Piece::Callee(name) = piece
                && let Some(label) = clashing_labels.get(&Name::from(&text[name.clone()]))
            {
                body.edits.push((name, format_compact!("{label}$label")));
            }
        })?;
    }
    Ok(Body { text, ..body })
}

/// A name in a body that is spelled like one of the object's symbols.
struct Mention {
    symbol: usize,
    usage: Usage,
    name: Range<usize>,
    /// Whether it means a label or a local variable after all.
    is_hidden: bool,
    /// The whole instruction, if the name is an address in brackets.
    access: Option<Range<usize>>,
}

#[derive(Default)]
struct Scope<'a> {
    first_mention: usize,
    /// The symbols whose names this scope has taken.
    hidden: Vec<usize>,
    /// Declarations such as `r<5>`.
    ranges: Vec<(&'a str, u32)>,
}

struct Search<'a> {
    object: &'a Object,
    text: &'a str,
    body: Body,
    mentions: Vec<Mention>,
    scopes: Vec<Scope<'a>>,
}

impl Search<'_> {
    #[inline]
    fn meet(&mut self, piece: Piece) {
        match piece {
            Piece::OpenScope => self.scopes.push(Scope { first_mention: self.mentions.len(), ..Scope::default() }),
            Piece::CloseScope => _ = self.scopes.pop(),
            Piece::Label(name) => self.declare(name, true),
            Piece::Variable(name, None) => self.declare(name, false),
            Piece::Variable(prefix, Some(count)) => {
                self.scopes
                    .last_mut()
                    .into_iter()
                    .for_each(|scope| scope.ranges.push((&self.text[prefix.clone()], count)));
            }
            Piece::Name(name) => self.mention(name, Usage::Address),
            Piece::Callee(name) => self.mention(name, Usage::Call),
            Piece::Instruction(range) => {
                for mention in self.mentions.iter_mut().rev().take_while(|mention| mention.name.start > range.start) {
                    mention.access = self.text[..mention.name.start].trim_end().ends_with('[').then(|| range.clone());
                }
                let text = &self.text[range.clone()];
                if (text.starts_with("shfl.") || text.starts_with("vote.")) && !text.contains(".sync") {
                    self.body.unsynchronized = Some(range);
                }
            }
            Piece::Location(location) => self.body.locations.push(location),
            Piece::Function(range) => self.body.edits.push((range, Name::default())),
        }
    }

    fn declare(&mut self, name: Range<usize>, is_label: bool) {
        let (Some(symbol), Some(scope)) = (self.object.find(&self.text[name]), self.scopes.last_mut()) else { return };
        scope.hidden.push(symbol);
        // A label can be used before it is defined.
        if is_label {
            let earlier = &mut self.mentions[scope.first_mention..];
            earlier.iter_mut().for_each(|mention| mention.is_hidden |= mention.symbol == symbol);
        }
    }

    fn mention(&mut self, range: Range<usize>, usage: Usage) {
        // A vector's name can have a selector, as in `origin.x`.
        let word = &self.text[range.clone()];
        let stem = &word[..word.bytes().position(|byte| byte == b'.').unwrap_or(word.len())];
        let Some(symbol) = self.object.find(stem) else { return };
        let is_in = |&(prefix, count): &(&str, u32)| {
            stem.strip_prefix(prefix).and_then(|number| number.parse().ok()).is_some_and(|n: u32| n < count)
        };
        let is_hidden =
            self.scopes.iter().any(|scope| scope.hidden.contains(&symbol) || scope.ranges.iter().any(is_in));
        let name = range.start..range.start + stem.len();
        self.mentions.push(Mention { symbol, usage, name, is_hidden, access: None });
    }
}
