//! The changes that a pass asks for.

use std::ops::Range;

use ptxkit_link::Mark;
use rustc_hash::FxHashSet;

use crate::lexer::{Token, range, text};
use crate::location::Location;
use crate::module::{Global, Instruction, Module};
use crate::refusal::{Refusals, Unsupported};

/// How the names start that passes give to new values.
const NEW_VALUE: &str = "%repair.";

#[derive(Default)]
pub(crate) struct Edits {
    /// They must not overlap, except that a deletion may lie within another edit.
    replacements: Vec<(Range<usize>, String)>,
    appended: String,
    added_names: FxHashSet<String>,
    refusals: Refusals,
    /// Goes on from pass to pass, so that no made-up name comes twice.
    counter: usize,
}

/// Instructions that take the place of one, or go beside it.
pub(crate) struct Code<'a> {
    pub edits: &'a mut Edits,
    original: &'a Instruction<'a>,
    lines: Vec<String>,
}

impl Edits {
    pub fn replace(&mut self, tokens: &[Token<'_>], text: impl Into<String>) {
        self.replacements.push((range(tokens), text.into()));
    }

    pub fn replace_one(&mut self, token: &Token<'_>, text: impl Into<String>) {
        self.replace(std::slice::from_ref(token), text);
    }

    pub fn insert_before(&mut self, tokens: &[Token<'_>], text: impl Into<String>) {
        let start = range(tokens).start;
        self.replacements.push((start..start, text.into()));
    }

    pub fn insert_after(&mut self, tokens: &[Token<'_>], text: impl Into<String>) {
        let end = range(tokens).end;
        self.replacements.push((end..end, text.into()));
    }

    /// Adds a global to the module unless it has one of that name, which includes the `@`.
    pub fn add(&mut self, module: &Module<'_>, name: &str, text: impl AsRef<str>) {
        if module.global(name).is_none() && self.added_names.insert(name.to_owned()) {
            self.append(text);
        }
    }

    pub fn append(&mut self, text: impl AsRef<str>) {
        self.appended.extend([text.as_ref(), "\n"]);
    }

    pub fn mark(&mut self, module: &Module<'_>, mark: Mark<'_>) {
        self.add(module, &format!("@{mark}"), format!("@{mark} = external global i8"));
    }

    /// Makes the rewrite fail, with a message that names the place.
    pub fn refuse(
        &mut self,
        module: &Module<'_>,
        global: &Global<'_>,
        at: Option<&Instruction<'_>>,
        why: impl Into<String>,
    ) {
        self.refusals.add(Location::of(module, global, at), why);
    }

    /// For a construct that a pass has to rewrite, in a form that it does not know.
    pub fn give_up(&mut self, module: &Module<'_>, global: &Global<'_>, at: Option<&Instruction<'_>>, construct: &str) {
        const MOST_CHARACTERS: usize = 200;
        let ir: String = text(at.map_or(&global.head, |it| &it.tokens)).chars().take(MOST_CHARACTERS).collect();
        self.refuse(module, global, at, format!("ptxkit does not understand this form of {construct}: `{ir}`"));
    }

    /// `source` may have the new values of an earlier rewrite, which the optimiser has carried along.
    pub fn avoid_names_in(&mut self, source: &str) {
        if self.counter == 0 {
            let digits =
                source.split(NEW_VALUE).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
            self.counter = digits.filter_map(|digits| digits.parse().ok()).max().unwrap_or(0);
        }
    }

    /// A name for a new value.
    pub fn name(&mut self) -> String {
        format!("{NEW_VALUE}{}", self.number())
    }

    /// Adds a variable to a function's frame, and names its address.
    pub fn reserve(&mut self, function: &Global<'_>, ty: &str) -> String {
        let name = self.name();
        if let Some(first) = function.first_instruction() {
            self.insert_before(&first.tokens, format!("{name} = alloca {ty}\n  "));
        }
        name
    }

    pub fn number(&mut self) -> usize {
        self.counter += 1;
        self.counter
    }

    pub fn code_for<'a>(&'a mut self, original: &'a Instruction<'a>) -> Code<'a> {
        Code { edits: self, original, lines: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.appended.is_empty() && self.refusals.is_empty()
    }

    pub fn apply(&mut self, source: &str) -> Result<String, Unsupported> {
        self.refusals.check()?;
        self.replacements.sort_by_key(|(range, _)| (range.start, range.end));
        let mut output = String::with_capacity(source.len());
        let mut copied = 0;
        for (range, replacement) in self.replacements.drain(..) {
            if replacement.is_empty() && range.end <= copied {
                continue;
            }
            let kept = source.get(copied..range.start).ok_or_else(|| {
                Unsupported(vec![format!("ptxkit has a bug: two of its repairs change `{}`", &source[range.clone()])])
            })?;
            output.extend([kept, &replacement]);
            copied = range.end;
        }
        output.extend([&source[copied..], if source.ends_with('\n') { "" } else { "\n" }, &self.appended]);
        self.appended.clear();
        self.added_names.clear();
        Ok(output)
    }
}

impl Code<'_> {
    /// Adds an instruction, at the source line of the original.
    pub fn line(&mut self, instruction: impl AsRef<str>) {
        let location = self.original.location().map_or_else(String::new, |name| format!(", !dbg {name}"));
        self.lines.push(format!("{}{location}", instruction.as_ref()));
    }

    /// Adds an instruction, and names its result.
    pub fn value(&mut self, operation: impl AsRef<str>) -> String {
        let name = self.edits.name();
        self.line(format!("{name} = {}", operation.as_ref()));
        name
    }

    /// Adds the instruction that gives the original's result.
    pub fn result(&mut self, operation: impl AsRef<str>) {
        self.line(format!("{}{}", self.original.assignment(), operation.as_ref()));
    }

    /// The text of a call, whose callee is declared if need be. `arguments` are types and values.
    pub fn call(&mut self, module: &Module<'_>, result: &str, callee: &str, arguments: &[(&str, &str)]) -> String {
        let types: Vec<_> = arguments.iter().map(|(ty, _)| *ty).collect();
        self.edits.add(module, callee, format!("declare {result} {callee}({})", types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        format!("call {result} {callee}({})", arguments.join(", "))
    }

    pub fn replace(self) {
        self.edits.replace(&self.original.tokens, self.lines.join("\n  "));
    }

    pub fn insert_after(self) {
        self.edits.insert_after(&self.original.tokens, format!("\n  {}", self.lines.join("\n  ")));
    }

    pub fn insert_before(self) {
        self.edits.insert_before(&self.original.tokens, self.lines.join("\n  ") + "\n  ");
    }
}
